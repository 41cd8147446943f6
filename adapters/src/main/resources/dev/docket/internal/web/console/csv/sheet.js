/* global Papa */

import { t } from "../ui/messages.js";

const SEPARATORS = [",", ";", "\t", "|"];
const MAX_ROWS_TO_HEADER = 100;
const TOTAL = /^((grand |sub-? ?)?totals?|sum):?$/i;

/** @typedef {{cells: string[], row: number, fault?: string}} SheetRow numbered as in a spreadsheet */

/**
 * The table in a CSV file. Its header is the first row with the most known names, under whichever
 * separator gives the most.
 * @param {ArrayBuffer} bytes
 * @param {(heading: string) => boolean} isKnown
 */
export function readSheet(bytes, isKnown) {
  const text = decode(bytes).replace(/\r\n?/g, "\n");
  const [header] = SEPARATORS.flatMap((separator) =>
    parse(text, separator, MAX_ROWS_TO_HEADER).rows.map((row) => ({
      ...row,
      separator,
      known: new Set(row.cells.filter(isKnown)).size,
    })),
  )
    .filter(({ cells }) => !/^sep=/i.test(cells[0] ?? ""))
    .sort((a, b) => b.known - a.known || a.row - b.row || b.cells.length - a.cells.length);
  if (!header) {
    return { headings: [], rows: [] };
  }
  const { rows: all, broken } = parse(text, header.separator);
  if (broken) {
    throw new Error(t("Row {row} has a quote that is not closed.", { row: String(broken) }));
  }
  const rows = all.filter(({ row }) => row > header.row);
  const headings = filled(header.cells);
  return {
    headings,
    rows: rows.map((row, index) => ({
      ...row,
      fault: faultOf(row.cells, headings, index > 0 && index === rows.length - 1),
    })),
  };
}

/** @param {ArrayBuffer} bytes */
function decode(bytes) {
  const mark = new Uint8Array(bytes.slice(0, 2)).join();
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[mark] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(t("The file is not UTF-8. Save it as “CSV UTF-8”."));
  }
}

/**
 * The rows that are not blank, and the number of the first one with a stray quote.
 * @param {string} text
 * @param {string} delimiter
 * @param {number} [preview]
 */
function parse(text, delimiter, preview) {
  const { data, errors } = Papa.parse(text, { delimiter, newline: "\n", preview });
  // The library takes a quote that follows a space for text.
  const trimmed = (/** @type {string} */ cell) =>
    (/^ +"(.*)" *$/.exec(cell)?.[1]?.replaceAll('""', '"') ?? cell).trim();
  const rows = data
    .map((cells, index) => ({ cells: cells.map(trimmed), row: index + 1 }))
    .filter(({ cells }) => cells.some(Boolean));
  return { rows, broken: errors[0] && errors[0].row + 1 };
}

/** @param {string[]} cells */
const filled = (cells) => cells.slice(0, cells.findLastIndex(Boolean) + 1);

/**
 * @param {string[]} cells
 * @param {string[]} headings
 * @param {boolean} isLast
 */
function faultOf(cells, headings, isLast) {
  if (filled(cells).length > headings.length) {
    return t("It has more cells than there are headings.");
  }
  if (cells.length < headings.length) {
    return t("It has fewer cells than there are headings.");
  }
  if (headings.every((heading, index) => cells[index] === heading)) {
    return t("It repeats the headings.");
  }
  const [word = "", other] = isLast ? cells.filter((cell) => /\p{L}/u.test(cell)) : [];
  return TOTAL.test(word) && !other && cells.filter(Boolean).length > 1
    ? t("It looks like a total. If it is data, move it above the last row.")
    : undefined;
}
