/** @param {string} path */
const taken = path => fs.lstatSync(adapter.getFullPath(path), { throwIfNoEntry: false });

/** @param {string} path */
const above = path => node('path').posix.dirname(path);

/**
 * Makes a folder and its parents, if they are missing.
 * @param {{path: string}} input
 */
async function makeFolder({ path }) {
  let known = path;
  while (!taken(known)) known = above(known);
  const place = adapter.getFullPath(known);
  if (!inside(place)) throw 'foreign';
  if (!fs.statSync(place).isDirectory()) throw known == path ? 'file' : 'ENOTDIR';
  inTime();
  if (known != path) await adapter.mkdir(path);
}
