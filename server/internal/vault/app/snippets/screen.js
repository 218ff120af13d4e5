/** Reports what the user is looking at, once the files hold what the editors show. */
async function onScreen() {
  await save();
  /** @type {unknown[]} */
  const open = [], { workspace } = app, { editor, file } = workspace.activeEditor ?? {};
  workspace.iterateAllLeaves(leaf => {
    // A background tab may have only a placeholder for a view. A sidebar names the file that it describes.
    const path = leaf.getViewState().state?.file, root = leaf.getRoot?.();
    if (typeof path == 'string' && !(root && (root == workspace.leftSplit || root == workspace.rightSplit))) open.push(path);
  });
  const whole = editor?.getSelection() ?? '', text = [...whole.slice(0, 2e5)].slice(0, 1e5).join(''),
    selection = editor && file && { path: file.path, text, cut: text != whole, from: editor.getCursor('from'), to: editor.getCursor('to') };
  return { active: workspace.getActiveFile()?.path, open, recent: workspace.getLastOpenFiles(), selection };
}
