/** Shows that scripts run and are awaited, and names the vault's config folder. */
async function probe() {
  await save();
  return vault.configDir;
}
