/**
 * @param {{path: string, plain?: boolean}} input plain: the app can index this path as it is spelt
 * @param {Buffer} data
 */
async function create({ path, plain }, data) {
  await makeFolder({ path: above(path) });
  if (taken(path)) throw 'exists';
  inTime();
  const { buffer } = new Uint8Array(data);
  await (plain ? vault.createBinary(path, buffer) : adapter.writeBinary(path, buffer));
  return left(path);
}
