// The console's text in the user's language. A message's English wording is its key.

/** @import { Child } from "./dom.js" */
/** @typedef {string | Record<string, string>} Message plural forms are by CLDR category */

/** @type {{language: string, messages: Record<string, Message>}} */
const translation = await fetch(new URL("../messages.json", import.meta.url))
  .then((response) => (response.ok ? response.json() : Promise.reject()))
  .catch(() => ({ language: "en", messages: {} }));
const messages = new Map(Object.entries(translation.messages));
const NUMBER = new Intl.NumberFormat();

document.documentElement.lang = translation.language;

/**
 * @overload
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 * @returns {string}
 */
/**
 * @overload
 * @param {string} key
 * @param {Record<string, Child>} values
 * @returns {Child}
 */
/**
 * Translates a message, and fills each `{name}` in it. The result is text unless a value is an
 * element.
 * @param {string} key a literal. `"{count} row|{count} rows"` is chosen by the value `count`
 * @param {Record<string, Child>} values
 * @returns {Child}
 */
export function t(key, values = {}) {
  const parts = wording(key, values.count)
    .split(/\{(\w+)\}/)
    .map((part, index) => (index % 2 === 0 ? part : (values[part] ?? "")))
    .map((part) => (typeof part === "number" ? NUMBER.format(part) : part));
  return parts.every((part) => typeof part === "string") ? parts.join("") : parts;
}

/**
 * A program's label, choice or error message, which a translation may hold too.
 * @param {string} text
 */
export function translated(text) {
  const message = messages.get(text);
  return (typeof message === "string" && message) || text;
}

/**
 * @param {string} key
 * @param {Child} count
 */
function wording(key, count) {
  const message = messages.get(key);
  const given =
    typeof message === "object"
      ? (message[new Intl.PluralRules(translation.language).select(Number(count))] ?? message.other)
      : message;
  const [one = key, other = one] = key.split("|");
  return given || (count === 1 ? one : other);
}
