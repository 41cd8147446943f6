// CSV by RFC 4180, as spreadsheets read and write it.

import { t } from "../ui/messages.js";

const FORMULA = /^'*(\s*[=+\-@]|[\t\r\n]|\d+(\.\d+)?E\+\d+$)/i;

/**
 * Text that a spreadsheet would run, or take for a number, gets an apostrophe in front.
 * @param {string} text
 */
export const textCell = (text) =>
  `"${(FORMULA.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;

/** @param {ArrayBuffer} bytes */
export function decode(bytes) {
  const mark = new Uint8Array(bytes.slice(0, 2)).join();
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[mark] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(t("The file is not UTF-8. Save it as “CSV UTF-8”."));
  }
}

/**
 * The rows that are not blank, each with its number in a spreadsheet.
 * @param {string} content separated by commas, semicolons or tabs
 */
export function parseCsv(content) {
  const [declaration = "", declared] =
    /^sep=([,;\t|])\n/i.exec(content.replace(/\r\n?/, "\n")) ?? [];
  const text = content.replace(/\r\n?/g, "\n").slice(declaration.length);
  const header = /^.*\S.*$/m.exec(text.replace(/"[^"]*"/g, "x"))?.[0] ?? "";
  const count = (/** @type {string} */ mark) => header.split(mark).length;
  const separator = declared ?? [",", ";", "\t"].sort((one, other) => count(other) - count(one))[0];
  const cell = new RegExp(
    `(?: *"([^"]*(?:""[^"]*)*)" *|(?! *")([^${separator}\n]*))([${separator}\n]|$)`,
    "y",
  );
  /** @type {string[][]} */
  const rows = [[]];
  while (cell.lastIndex <= text.length) {
    const [whole, quoted, bare = "", end] = cell.exec(text) ?? [];
    if (whole === undefined) {
      throw new Error(t("Row {row} has a quote that is not closed.", { row: rows.length }));
    }
    const value = quoted?.replaceAll('""', '"') ?? bare.trim();
    rows.at(-1)?.push(value.startsWith("'") && FORMULA.test(value) ? value.slice(1) : value);
    if (!end) {
      break;
    }
    if (end === "\n") {
      rows.push([]);
    }
  }
  return rows
    .map((cells, index) => ({ cells, row: index + 1 }))
    .filter(({ cells }) => cells.some(Boolean));
}
