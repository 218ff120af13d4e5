/**
 * Renames a file and leaves links alone. fileManager.renameFile would rewrite
 * them, after a dialog that can block for hours.
 * @param {{path: string, to: string, hash: string, plain?: boolean, recase?: boolean}} input
 */
async function move({ path, to, hash, plain, recase }) {
  const file = existing(path);
  if (sha(Buffer.from(await adapter.readBinary(path))) != hash) throw 'changed';
  await makeFolder({ path: above(to) });
  // Where case is ignored, a file stands in the way of its own new spelling.
  if (taken(to) && !(recase && taken(to)?.ino == taken(path)?.ino)) throw 'exists';
  inTime();
  await (file && plain ? vault.rename(file, to) : adapter.rename(path, to));
}
