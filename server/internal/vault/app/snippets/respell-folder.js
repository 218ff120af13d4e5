/**
 * Renames a folder to another spelling of the same name.
 * @param {{path: string, to: string}} input
 */
async function respellFolder({ path, to }) {
  if (!inside(adapter.getFullPath(path)) || !taken(path)?.isDirectory()) throw 'changed';
  if (taken(to) && taken(to)?.ino != taken(path)?.ino) throw 'exists';
  inTime();
  const folder = vault.getFolderByPath(path);
  await (folder ? vault.rename(folder, to) : adapter.rename(path, to));
}
