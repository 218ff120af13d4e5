/**
 * Continues a listing that is too long for one answer.
 * @param {{digest: string, offset: number}} input
 */
function moreRows({ digest, offset }) {
  const rows = window.mcpListings?.find(([key]) => key == digest)?.[1];
  if (!rows) throw 'listing';
  return rows.slice(offset, offset + 1e4);
}
