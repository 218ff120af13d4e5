/**
 * Makes a folder with the mode and group of another. Node cannot reach extended attributes.
 * @param {{path: string, to: string}} input to is the model
 */
async function makeLike({ path, to }) {
  const model = !taken(path) && taken(to), place = adapter.getFullPath(path);
  await makeFolder({ path });
  if (!model || !model.isDirectory()) return;
  try {
    fs.chmodSync(place, model.mode);
    fs.chownSync(place, -1, model.gid);
  } catch {
    // Some disks have no modes, and not every group is the user's to give.
  }
}
