// A cell's text, kept from a spreadsheet's formulas.

const FORMULA = /^'*(\s*[=+\-@]|[\t\r\n]|\d+(\.\d+)?E\+\d+$)/i;

/**
 * Text that a spreadsheet would run, or take for a number, gets an apostrophe in front.
 * @param {string} text
 */
export const textCell = (text) =>
  `"${(FORMULA.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;

/**
 * The text that a cell stands for. `="0042"` is how a file keeps a number's zeros.
 * @param {string} cell
 */
export const cellText = (cell) =>
  /^="([^"]*)"$/.exec(cell)?.[1] ??
  (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);
