/**
 * @param {{path: string, hash: string}} input
 * @param {(path: string) => Promise<string>} sum
 */
async function remove({ path, hash }, sum) {
  const file = await existing(path);
  if (await sum(path) != hash) throw 'changed';
  inTime();
  await (file ? vault.delete(file) : adapter.remove(path));
}
