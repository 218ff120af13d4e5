/**
 * Keeps one piece of a long input. Repeating it is harmless. It runs without
 * the frame, to leave the command line to the piece.
 * @param {number} upload
 * @param {number} index
 * @param {string} piece
 */
function stage(upload, index, piece) {
  const all = window.mcpPieces ??= {};
  // Drop what a process that died an hour ago left behind.
  for (const key in all) if (+key < id - 36e8) delete all[key];
  (all[upload] ??= [])[index] = piece;
  return JSON.stringify({ id, ok: true });
}
