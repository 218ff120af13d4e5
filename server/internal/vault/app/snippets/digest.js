/**
 * Hashes a file that is small enough to read at once.
 * @param {string} path
 */
async function digest(path) {
  if (fs.statSync(adapter.getFullPath(path)).size > 2e6) throw 'large';
  return sha(Buffer.from(await adapter.readBinary(path)));
}
