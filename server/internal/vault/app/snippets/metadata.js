/**
 * Reports what the app has parsed from a note, if it has yet.
 * @param {{path: string}} input
 */
function metadata({ path }) {
  const file = vault.getFileByPath(path), cache = file && app.metadataCache.getFileCache(file);
  if (!cache) return { parsed: false };
  return {
    parsed: true,
    links: [...cache.frontmatterLinks ?? [], ...cache.links ?? [], ...cache.embeds ?? []].map(({ link }) => link),
    tags: cache.tags?.map(({ tag }) => tag),
    tasks: cache.listItems?.filter(({ task }) => task).map(({ task, position }) => ({ status: task, line: position.start.line + 1 })),
  };
}
