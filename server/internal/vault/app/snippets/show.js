/**
 * Brings a file up. openLinkText would make a note that is missing.
 * @param {{path: string, offset?: number, newTab?: boolean}} input offset: the line, from 0
 */
async function show({ path, offset, newTab }) {
  const file = vault.getFileByPath(path);
  if (!file) return false;
  await app.workspace.getLeaf(!!newTab).openFile(file, { active: true, eState: { line: offset ?? 0 } });
}
