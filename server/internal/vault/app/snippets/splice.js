/**
 * Each part is a range of the old file (0) or of the data sent (1).
 * @typedef {{path: string, hash: string, parts: [0 | 1, number, number][]}} Edit
 */

/**
 * @param {Buffer} old
 * @param {Edit} edit
 * @param {Buffer} data
 */
function splice(old, edit, data) {
  if (sha(old) != edit.hash) throw 'changed';
  inTime();
  return Buffer.concat(edit.parts.map(([from, start, end]) => [old, data][from].subarray(start, end)));
}
