/**
 * Edits a file that would not survive being read as UTF-8.
 * @param {Edit} edit
 * @param {Buffer} data
 */
async function replaceBytes(edit, data) {
  const file = await existing(edit.path),
    { buffer } = new Uint8Array(splice(Buffer.from(await adapter.readBinary(edit.path)), edit, data));
  await (file ? vault.modifyBinary(file, buffer) : adapter.writeBinary(edit.path, buffer));
  return left(edit.path);
}
