/**
 * Obsidian follows symlinks out of the vault; we must not.
 * @param {string} place an absolute path
 */
const inside = place => fs.existsSync(place) && node('path').join(real(place), '/').startsWith(node('path').join(base, '/'));
