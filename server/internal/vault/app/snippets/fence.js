/** Turns every call issued so far into a no-op, and waits for one that has begun. */
async function fence() {
  window.mcpFence = id;
  await window.mcpWrite;
}
