/**
 * Saves what the user has typed, which an editor keeps to itself for two seconds.
 * A view known to be clean is left alone, as saving might change its line endings.
 */
function save() {
  /** @type {unknown[]} */
  const all = [];
  app.workspace.iterateAllLeaves((/** @type {{view: MaybeEditor}} */ { view }) => {
    view.requestSave && view.dirty !== false && all.push(view.save?.());
  });
  return Promise.allSettled(all);
}
