/**
 * Refuses anything but a regular file in the vault, and returns the app's
 * handle on it: null in a dot folder, or if the app has not noticed it yet.
 * @param {string} path
 */
function existing(path) {
  const place = adapter.getFullPath(path);
  if (!inside(place) || !fs.statSync(place).isFile()) throw 'changed';
  return vault.getFileByPath(path);
}
