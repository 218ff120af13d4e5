/** @param {import('fs').Stats} stat */
const brief = stat => [stat.mode, stat.size, stat.mtimeMs, stat.birthtimeMs, stat.ctimeMs].join();
