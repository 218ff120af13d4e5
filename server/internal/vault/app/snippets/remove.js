/** @param {{path: string, hash: string}} input */
async function remove({ path, hash }) {
  const file = existing(path);
  if (sha(Buffer.from(await adapter.readBinary(path))) != hash) throw 'changed';
  inTime();
  await (file ? vault.delete(file) : adapter.remove(path));
}
