// Numbers in the user's locale. A decimal is text throughout: Intl formats text digit for digit.

const CANONICAL = /^-?\d+(?:\.(\d+))?$/;

/** @type {Map<string, Intl.NumberFormat>} */
const formats = new Map();

/**
 * With every place that it has. Other text is returned as it is.
 * @param {string | number} value as the protocol writes it
 */
export function number(value, grouped = true) {
  const match = CANONICAL.exec(String(value));
  if (!match) {
    return String(value);
  }
  const places = Math.min(match[1]?.length ?? 0, 100);
  const key = `${places} ${grouped}`;
  const format =
    formats.get(key) ??
    new Intl.NumberFormat(undefined, {
      minimumFractionDigits: places,
      maximumFractionDigits: places,
      useGrouping: grouped && "auto",
    });
  formats.set(key, format);
  return format.format(/** @type {Intl.StringNumericLiteral} */ (match[0]));
}

const DIGITS = Array.from({ length: 10 }, (_, digit) => number(digit));

/** @param {string} text */
const simplified = (text) =>
  [...text.replace(/\p{Cf}/gu, "").trim()]
    .map((character) => (DIGITS.includes(character) ? DIGITS.indexOf(character) : character))
    .join("")
    .replace(/\s/g, " ")
    .replaceAll("’", "'")
    .replace("−", "-");

/** @param {string} type */
const mark = (type) =>
  new Intl.NumberFormat().formatToParts(1234567.8).find((part) => part.type === type)?.value ?? "";

/** @typedef {{decimal: string, group: string}} Marks */
/** @type {Marks} */
const LOCAL = { decimal: mark("decimal"), group: simplified(mark("group")) || " " };

/**
 * A typed number as the protocol writes it. A group mark counts only between whole groups, so
 * `1,5` is never fifteen. Text that is no such number is returned as it is, for the server to judge.
 * @param {string} typed
 */
export function readNumber(typed, { decimal, group } = LOCAL) {
  const text = simplified(typed);
  const [, sign = "", whole = "", fraction] =
    new RegExp(`^(-?)([\\d ${group}]*)(?:[${decimal}](\\d+))?$`).exec(text) ?? [];
  const groups = whole.split(new RegExp(`[ ${group}]`));
  const isWhole = groups.length === 1 || /^[1-9]\d{0,2}(_\d{2,3})*_\d{3}$/.test(groups.join("_"));
  return isWhole && (whole || fraction)
    ? `${sign}${groups.join("") || "0"}${fraction ? `.${fraction}` : ""}`
    : text;
}
