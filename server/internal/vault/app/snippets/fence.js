/** Turns every call issued so far into a no-op, and returns the answer of the latest that has begun. */
async function fence() {
  window.mcpFence = id;
  return await window.mcpWrite ?? '';
}
