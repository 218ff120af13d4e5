/**
 * Takes the input that stage has kept. Gzip checks its length and checksum.
 * @param {number} upload
 */
function staged(upload) {
  try {
    const text = window.mcpPieces[upload].join('');
    delete window.mcpPieces[upload];
    return node('zlib').gunzipSync(Buffer.from(text, 'base64'));
  } catch {
    throw 'pieces';
  }
}
