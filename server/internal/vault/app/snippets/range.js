/**
 * Reads part of a large file or, without bytes, hashes it all. The facts show whether it has stood still.
 * @param {{path: string, offset?: number, bytes?: number}} input
 */
async function range({ path, offset = 0, bytes }) {
  /** @type {Buffer[]} */
  const pieces = [], place = adapter.getFullPath(path);
  if (!inside(place) || !fs.statSync(place).isFile()) throw 'changed';
  const hash = bytes ? await chunks(path, piece => pieces.push(piece), offset, offset + bytes) : await stream(path);
  return { hash, data: Buffer.concat(pieces).toString('base64'), stat: brief(fs.statSync(place)) };
}
