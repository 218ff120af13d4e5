/**
 * Renames something that the app does not index, without following it.
 * @param {{path: string, to: string}} input
 */
function carry({ path, to }) {
  const [old, free] = [path, to].map(name => {
    const slash = name.lastIndexOf('/'), folder = adapter.getFullPath(name.slice(0, slash));
    if (!inside(folder)) throw 'changed';
    return folder + name.slice(slash);
  });
  if (!fs.lstatSync(old, { throwIfNoEntry: false })) throw 'changed';
  if (fs.lstatSync(free, { throwIfNoEntry: false })) throw 'exists';
  inTime();
  fs.renameSync(old, free);
}
