/**
 * Removes a folder if it is empty. Only the system's own rmdir is sure to spare
 * a file that arrives meanwhile.
 * @param {{path: string}} input
 */
function removeFolder({ path }) {
  const place = adapter.getFullPath(path);
  if (!inside(place) || !fs.lstatSync(place).isDirectory() || fs.readdirSync(place).length) return;
  inTime();
  fs.rmdirSync(place);
}
