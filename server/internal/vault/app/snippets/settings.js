/**
 * Reads those of these files that the vault's settings folder holds.
 * @param {{paths: string[]}} input
 */
async function settings({ paths }) {
  /** @type {Record<string, string>} */
  const files = {};
  for (const name of paths) {
    const path = vault.configDir + '/' + name;
    try {
      if (await adapter.stat(path)) files[name] = Buffer.from(await adapter.readBinary(path)).toString('base64');
    } catch {
      files[name] = 'AA=='; // store.UnreadableSetting
    }
  }
  return files;
}
