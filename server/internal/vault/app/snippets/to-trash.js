/**
 * Moves a file into a dot folder. A rename there might leave it in the app's
 * list, so it is copied, checked and then deleted.
 * @param {{path: string, to: string, hash: string}} input
 * @param {(path: string) => Promise<string>} sum
 */
async function toTrash({ path, to, hash }, sum) {
  const file = await existing(path), mtime = () => (taken(path)?.mtimeMs ?? 0) / 1e3, time = mtime();
  if (await sum(path) != hash) throw 'changed';
  await makeFolder({ path: above(to) });
  if (taken(to)) throw 'exists';
  inTime();
  try {
    await adapter.copy(path, to);
    fs.utimesSync(adapter.getFullPath(to), time, time);
    if (await sum(to) != hash || mtime() != time) throw 'changed';
    await (file ? vault.delete(file) : adapter.remove(path));
  } catch (e) {
    if (taken(path) && taken(to) && !`${e}`.includes('exists')) await adapter.remove(to);
    throw e;
  }
}
