/**
 * Lists the trash folder as rows of "facts/path". It follows no symlink.
 * @param {{path: string}} input
 */
async function trash({ path }) {
  /** @type {string[]} */
  const rows = [], { readdir, lstat } = fs.promises;
  /** @type {(inside: string) => Promise<void>} */
  const walk = async inside => {
    const place = base + '/' + path + inside, stat = await lstat(place).catch(() => null);
    if (stat && inside) rows.push(brief(stat) + inside);
    if (stat?.isDirectory()) {
      await Promise.all((await readdir(place)).filter(name => name[0] != '.').map(name => walk(inside + '/' + name)));
    }
  };
  await walk('');
  return rows;
}
