/**
 * Hashes what a write has left. The first read only gives a plugin that answers the write its turn.
 * @param {string} path
 */
const left = async path => (await adapter.readBinary(path), sha(Buffer.from(await adapter.readBinary(path))));
