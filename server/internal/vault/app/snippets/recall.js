/** Returns the answer of the latest writing call, once that has ended. */
const recall = async () => await window.mcpWrite ?? '';
