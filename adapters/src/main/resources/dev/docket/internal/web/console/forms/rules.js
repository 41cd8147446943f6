// The protocol words a field's fault in English, after the field's path in the payload. A form
// shows it beside a label, in the user's language.

import { choiceLabel, listed, size, words } from "../ui/format.js";
import { t, translated } from "../ui/messages.js";
import { number } from "../ui/numbers.js";
import { fileKinds } from "./file-input.js";

/** @type {[RegExp, (value: string) => string][]} */
const RULES = [
  [/^is required\b/, () => t("This is required.")],
  [/^cannot be changed$/, () => t("This cannot be changed.")],
  [/^is empty$/, () => t("The file is empty.")],
  [/^must be a whole number$/, () => t("Enter a whole number.")],
  [
    /^must be a decimal number/,
    () => t("Enter a number, such as {example}.", { example: number("12.50") }),
  ],
  [/^must be true or false$/, () => t("Enter yes or no.")],
  [/^must be a date,/, () => t("Enter a date that exists, with day, month and year.")],
  [/^must be an RFC 3339 timestamp/, () => t("Enter a date and a time.")],
  [
    /^must be one of (.*)$/s,
    (all) => t("Choose one of: {choices}.", { choices: listed(all.split(", ").map(choiceLabel)) }),
  ],
  [/^must be at least (\S+)$/, (min) => t("Enter at least {min}.", { min: number(min) })],
  [/^must be at most (\S+)$/, (max) => t("Enter at most {max}.", { max: number(max) })],
  [/^must (?:lie within|have at most \d+ digits)/, () => t("This number is too large.")],
  [
    /^must have at most (\d+) decimal places$/,
    (count) =>
      t("Enter at most {count} decimal place.|Enter at most {count} decimal places.", {
        count: Number(count),
      }),
  ],
  [
    /^must have at least (\d+) characters$/,
    (count) =>
      t("Enter at least {count} character.|Enter at least {count} characters.", {
        count: Number(count),
      }),
  ],
  [
    /^must have at most (\d+) characters/,
    (count) =>
      t("Enter at most {count} character.|Enter at most {count} characters.", {
        count: Number(count),
      }),
  ],
  [
    /^must have at most (\d+) items$/,
    (count) =>
      t("Enter at most {count} item.|Enter at most {count} items.", { count: Number(count) }),
  ],
  [
    /^must have at most (\d+) bytes$/,
    (bytes) => t("The file is larger than {size}.", { size: size(Number(bytes)) }),
  ],
  [
    /^must be of type (.*)$/,
    (types) => t("Choose a file of the type {types}.", { types: fileKinds(types.split(" or ")) }),
  ],
  [/^must match (.*)$/s, (pattern) => t("This must have the form {pattern}.", { pattern })],
  [/^must not hold U\+0000/, () => t("This holds a character that cannot be stored.")],
  [/^is not the handle of an upload/, () => t("The upload has expired. Choose the file again.")],
  [
    /^(?:names no existing |must be 1 to \d+ characters)/,
    () => t("None has this name. If you were given its id, enter that."),
  ],
  [/^You may not name this /, () => t("You may not choose this one.")],
  [/ has, or once had, this id$/, () => t("This id is taken.")],
  [/^Another .* has the same /, () => t("Another already has this.")],
];

/**
 * A message that fits no rule, such as a program's own, is only translated.
 * @param {string} field
 * @param {string} message
 */
export function faultText(field, message) {
  const sentence = message.replace(/^The evidence |\.$/g, "");
  const rule = sentence.startsWith(`${field} `) ? sentence.slice(field.length + 1) : sentence;
  for (const [pattern, wording] of RULES) {
    const match = pattern.exec(rule);
    if (match) {
      return wording(match[1] ?? "");
    }
  }
  return translated(message);
}

/**
 * The label of a path such as `items[1].quantity`, with each row's number.
 * @param {InputEntry[]} inputs
 * @param {string} path
 * @returns {string}
 */
export function inputLabel(inputs, path) {
  const [, name, index, rest] = /^([^.[]*)(?:\[(\d+)\])?\.?(.*)$/.exec(path) ?? [];
  const input = inputs.find((each) => each.name === name);
  if (!input) {
    return path === "id" ? t("Id") : words(path);
  }
  const label = index ? `${input.label} ${number(Number(index) + 1)}` : input.label;
  return rest ? `${label} · ${inputLabel(input.of?.fields ?? [], rest)}` : label;
}
