/**
 * Reads files named by path, or by the gaps between their rows in a listing.
 * @param {{paths?: string[], digest?: string, gaps?: number[], bytes?: number}} input
 */
function read({ paths, digest, gaps = [], bytes = 0 }) {
  if (!paths) {
    const rows = window.mcpListings?.find(([key]) => key == digest)?.[1];
    if (!rows) throw 'listing';
    let at = 0;
    paths = gaps.map(gap => rows[at += gap]).map(row => row.slice(row.indexOf('/') + 1));
  }
  return Promise.all(paths.map(async path => {
    try {
      const place = adapter.getFullPath(path), stat = fs.statSync(place);
      if (!inside(place) || !stat.isFile()) throw 'foreign';
      if (stat.size > bytes) throw 'large';
      return { data: Buffer.from(await adapter.readBinary(path)).toString('base64') };
    } catch (thrown) {
      return { error: `${thrown}` };
    }
  }));
}
