// What is wrong with a program: errors in its text, and conflicts with the stored data.

import { h } from "./dom.js";
import { t, translated } from "./messages.js";

const SHOWN_IDS = 10;
const SHOWN_BEFORE = 60;
const SHOWN_AFTER = 60;

/**
 * A problem's message repeats its diagnostics for a terminal, after a first line that sums them up.
 * @param {Problem} problem
 */
export function headline({ message, details }) {
  const diagnostics = details?.diagnostics ?? [];
  if (diagnostics.length === 0) {
    return translated(message);
  }
  const count = diagnostics.length;
  return diagnostics.some(({ kind }) => kind)
    ? t("The program does not fit the stored data.")
    : t("The program has {count} error.|The program has {count} errors.", { count });
}

/** @param {Diagnostic[]} [diagnostics] */
export const diagnosticList = (diagnostics = []) =>
  diagnostics.length > 0 && h("ul", { class: "diagnostics" }, diagnostics.map(item));

/** @param {Diagnostic} diagnostic */
function item({ line, column = 1, sourceLine, token, message, suggestion, log, ...data }) {
  const { kind, count = 0, ids = [] } = data;
  const affected =
    kind === "effect"
      ? t("{count} waiting effect:|{count} waiting effects:", { count })
      : t("{count} instance:|{count} instances:", { count });
  return h(
    "li",
    {},
    h(
      "p",
      {},
      sourceLine && [h("strong", {}, t("Line {line}:", { line: String(line) })), " "],
      message,
      suggestion && [" ", t("Did you mean “{name}”?", { name: suggestion })],
    ),
    sourceLine?.trim() && excerpt(sourceLine, column),
    token && h("p", {}, h("code", {}, token)),
    log && h("p", {}, t("In the log {log}.", { log })),
    count > 0 && h("div", {}, affected, " ", idList(ids, count)),
  );
}

/**
 * @param {string} sourceLine
 * @param {number} column from 1, in code points
 */
function excerpt(sourceLine, column) {
  const characters = [...sourceLine];
  const at = column - 1;
  const before = characters.slice(Math.max(0, at - SHOWN_BEFORE), at).join("");
  const rest = characters.slice(at, at + SHOWN_AFTER).join("");
  const word = /^([\p{L}\p{N}_]+|.?)/u.exec(rest)?.[0] ?? "";
  return h("pre", {}, before.trimStart(), h("mark", {}, word), rest.slice(word.length));
}

/**
 * These are of any tenant, so they have neither titles nor links.
 * @param {string[]} ids
 * @param {number} count of which they are the first
 */
export function idList(ids, count) {
  const joined = (/** @type {string[]} */ some) =>
    some.map((id, index) => [index > 0 && ", ", h("code", {}, h("bdi", {}, id))]);
  const rest = ids.slice(SHOWN_IDS);
  const untold = count > ids.length && ", …";
  const more = h("summary", {}, t("{count} more", { count: rest.length }));
  return [
    joined(ids.slice(0, SHOWN_IDS)),
    rest.length > 0 ? h("details", {}, more, joined(rest), untold) : untold,
  ];
}
