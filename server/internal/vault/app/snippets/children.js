/**
 * Lists all that some folders hold, dot names and symlinks too.
 * @param {{paths: string[]}} input
 */
function children({ paths }) {
  return paths.flatMap(path => {
    const place = adapter.getFullPath(path);
    if (!inside(place) || !fs.lstatSync(place).isDirectory()) return [];
    // Node gives U+FFFD for a byte that is not UTF-8, and could not name that file again.
    const names = fs.readdirSync(place).filter(name => !name.includes('\ufffd') && !name.startsWith('.obsidian-cli-mcp-tmp-'));
    return names.map(name => path + '/' + name);
  });
}
