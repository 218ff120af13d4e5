/**
 * Edits UTF-8 text inside process, so that no other write by the app can come
 * between the check and ours.
 * @param {Edit} edit
 * @param {Buffer} data
 */
async function replaceText(edit, data) {
  const file = await existing(edit.path),
    change = (/** @type {string} */ text) => splice(Buffer.from(text), edit, data).toString();
  await (file ? vault.process(file, change) : adapter.process(edit.path, change));
  return left(edit.path);
}
