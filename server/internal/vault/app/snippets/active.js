function active() {
  return app.workspace.getActiveFile()?.path ?? '';
}
