/**
 * Refuses anything but a regular file in the vault, and returns the app's
 * handle on it: null in a dot folder, or if the app has not noticed it yet.
 * Typing that it saves changes the file's hash, and so stops the write.
 * @param {string} path
 */
async function existing(path) {
  await save();
  const place = adapter.getFullPath(path);
  if (!inside(place) || !fs.statSync(place).isFile()) throw 'changed';
  return vault.getFileByPath(path);
}
