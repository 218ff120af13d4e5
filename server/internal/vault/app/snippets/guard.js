// What every writing call checks.

/** Refuses a call that is past its deadline, or was issued before a fence. */
function inTime() {
  const now = Date.now(), fence = window.mcpFence;
  // A fence in the future means that the clock has been set back.
  if (now > deadline || id < fence && fence < now * 1e3 + 1e6) throw 'late';
}
