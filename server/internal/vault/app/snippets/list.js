/**
 * Lists the vault as rows of "facts/path", or only says that the listing the
 * caller has still holds. It keeps the rows, so that read can be told which
 * files to send by number. It also says when app.json last changed.
 * @param {{digest?: string}} input
 */
async function list(input) {
  /** @type {string[]} */
  const rows = [], { readdir, lstat } = fs.promises;
  /** @type {(folder: string) => Promise<unknown>} */
  const walk = async folder => Promise.all((await readdir(base + folder)).map(async name => {
    const path = folder + '/' + name, hidden = name[0] == '.';
    if (hidden && !name.endsWith('.icloud')) return;
    try {
      const stat = await lstat(base + path);
      rows.push(brief(stat) + path);
      if (stat.isDirectory() && !hidden) await walk(path);
    } catch {
      // One entry that has gone, or is closed to us, does not stop the rest.
    }
  }));
  await save();
  await walk('');
  const digest = sha(rows.sort().join('/')).slice(0, 16),
    others = window.mcpListings?.filter(([key]) => key != digest) ?? [];
  window.mcpListings = [[digest, rows], ...others.slice(0, 2)];
  const settings = (await adapter.stat(vault.configDir + '/app.json'))?.mtime;
  return { digest, settings, total: rows.length, rows: digest == input.digest ? null : rows.slice(0, 1e4) };
}
