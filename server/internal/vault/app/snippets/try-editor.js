/**
 * Tries, on a scratch note in a tab of its own, what the other snippets assume of an editor.
 * @param {{path: string}} input
 */
async function tryEditor({ path }) {
  const { workspace } = app, file = vault.getFileByPath(path);
  if (!file) throw 'changed';
  const before = workspace.getMostRecentLeaf(), leaf = workspace.getLeaf(true), old = await adapter.read(path);
  try {
    await leaf.openFile(file, { active: true });
    const view = /** @type {MaybeEditor} */ (leaf.view);
    await save();
    const cleanKept = await adapter.read(path) == old, active = workspace.activeEditor?.file?.path == path;
    view.editor?.replaceRange('typed', { line: 0, ch: 0 });
    await save();
    return { cleanKept, active, tab: leaf.getViewState().state?.file == path, saved: (await adapter.read(path)).includes('typed') };
  } finally {
    leaf.detach();
    before && workspace.setActiveLeaf(before);
  }
}
