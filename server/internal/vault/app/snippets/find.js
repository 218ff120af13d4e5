/**
 * Follows a path as far as it exists, by the folders' real contents: the app's
 * index lags behind them, and knows neither dot folders nor symlinks.
 * @param {{path: string, bytes?: number, hash?: boolean, whole?: boolean}} input
 */
async function find({ path, bytes, hash, whole }) {
  const fold = (/** @type {string} */ name) => name.normalize().toLowerCase().replaceAll('\xa0', ' '), spelt = [];
  await save();
  let place = base, stat = fs.statSync(base);
  for (const part of path.split('/')) {
    if (!stat.isDirectory()) throw 'ENOTDIR';
    const names = fs.readdirSync(place),
      like = (/** @type {string} */ wanted) => names.filter(name => fold(name) == fold(wanted)),
      near = names.includes(part) ? [part] : like(part),
      same = near.find(name => name.normalize() == part),
      fits = same ? [same] : near;
    if (fits.length != 1) return { spelt, place, base, fits, stub: like(`.${part}.icloud`)[0], listed: !!vault.getFileByPath(path) };
    spelt.push(fits[0]);
    place += '/' + fits[0];
    if (!inside(place)) return { spelt };
    stat = fs.statSync(place = real(place));
  }
  const wanted = stat.isFile() && (bytes || hash) && !(whole && stat.size > (bytes ?? 0)),
    large = !!wanted && stat.size > 2e6,
    data = wanted && !large ? Buffer.from(await adapter.readBinary(spelt.join('/'))) : undefined;
  return {
    spelt, place, base, large, stat: brief(stat), size: data?.length,
    data: data?.toString('base64', 0, bytes ?? 0),
    hash: data && hash ? sha(data) : '',
  };
}
