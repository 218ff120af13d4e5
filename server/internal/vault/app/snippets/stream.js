/**
 * Is digest for a file of any size.
 * @param {string} path
 */
async function stream(path) {
  const sum = node('crypto').createHash('sha256');
  await chunks(path, piece => sum.update(piece));
  return sum.digest('hex');
}
