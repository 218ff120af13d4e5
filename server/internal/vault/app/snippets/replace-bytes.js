/**
 * Edits a file that would not survive being read as UTF-8.
 * @param {Edit} edit
 * @param {Buffer} data
 */
async function replaceBytes(edit, data) {
  existing(edit.path);
  const old = Buffer.from(await adapter.readBinary(edit.path));
  await adapter.writeBinary(edit.path, new Uint8Array(splice(old, edit, data)).buffer);
}
