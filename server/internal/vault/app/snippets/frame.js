// The start of every call: decodes the input, makes sure that this window
// holds the vault that was meant, and frames the answer.

const { vault } = app,
  adapter = /** @type {DesktopAdapter} */ (vault.adapter),
  node = window.require,
  fs = node('fs'),
  real = fs.realpathSync.native,
  base = real(adapter.getBasePath());

/**
 * Answers with one line of JSON, percent-encoded so that it is ASCII.
 * @param {() => Buffer} load gives a line of JSON, then raw data
 * @param {(input: any, data: Buffer) => unknown} run
 */
async function answer(load, run) {
  let ok, error;
  try {
    const all = load(), end = all.indexOf(10), input = JSON.parse(all.toString('utf8', 0, end));
    if (!fs.existsSync(input.root) || real(input.root) != base) throw 'vault';
    ok = await run(input, all.subarray(end + 1)) ?? true;
  } catch (thrown) {
    error = `${thrown}`;
  }
  return encodeURI(JSON.stringify({ id, ok, error }));
}
