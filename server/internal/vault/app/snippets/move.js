/**
 * Renames a file and leaves links alone. fileManager.renameFile would rewrite
 * them, after a dialog that can block for hours.
 * @param {{path: string, to: string, hash: string, plain?: boolean, recase?: boolean}} input
 * @param {(path: string) => Promise<string>} sum
 */
async function move({ path, to, hash, plain, recase }, sum) {
  const file = await existing(path);
  if (await sum(path) != hash) throw 'changed';
  await makeFolder({ path: above(to) });
  // Where case is ignored, a file stands in the way of its own new spelling.
  if (taken(to) && !(recase && taken(to)?.ino == taken(path)?.ino)) throw 'exists';
  inTime();
  await (file && plain ? vault.rename(file, to) : adapter.rename(path, to));
}
