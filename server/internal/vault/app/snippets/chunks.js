/**
 * Hands visit a stretch of a file in pieces, so that neither the file's size nor the time taken matters to the window.
 * @param {string} path
 * @param {(piece: Buffer) => unknown} visit
 */
async function chunks(path, visit, at = 0, end = 1 / 0) {
  const file = await fs.promises.open(adapter.getFullPath(path));
  try {
    for (let size = 1; size && at < end; at += size) {
      const piece = Buffer.alloc(Math.min(1e6, end - at));
      size = (await file.read(piece, 0, piece.length, at)).bytesRead;
      visit(piece.subarray(0, size));
    }
  } finally {
    await file.close();
  }
}
