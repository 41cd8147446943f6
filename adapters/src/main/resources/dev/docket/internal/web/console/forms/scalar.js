import { h, newId } from "../ui/dom.js";
import { choiceLabel, instantOf, localTime, plain } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { number, readNumber } from "../ui/numbers.js";
import { select } from "../ui/parts.js";
import { refPicker } from "./ref-picker.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/**
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} input takes the focus
 * @property {() => Json | undefined} read undefined when it is empty
 * @property {() => Promise<string | undefined>} [settle] waits for its value, and gives any fault
 */

/**
 * A control for one value. It does no validation: what the user typed goes to the server, whose
 * preflight says what is wrong with it.
 * @param {Catalog} catalog
 * @param {Typed} field
 * @param {Json} [value]
 * @returns {Control}
 */
export function scalarControl(catalog, field, value) {
  const written = value == null ? "" : plain(value);
  switch (field.type) {
    case "ref":
      return refPicker(catalog, field.to ?? "", written);
    case "enum":
      return control(
        choice(
          (field.choices ?? []).map((each) => [each, choiceLabel(each)]),
          written,
        ),
      );
    case "boolean":
      return control(
        choice(Object.entries({ true: t("Yes"), false: t("No") }), written),
        JSON.parse,
      );
    case "integer":
      return control(numberLine(written, "numeric"), (typed) => integer(readNumber(typed)));
    case "decimal":
      return control(numberLine(written, "decimal"), readNumber);
    case "date":
      return control(line(written, { type: "date" }));
    case "timestamp":
      return control(
        line(written && localTime(written), { type: "datetime-local", step: "any" }),
        instantOf,
      );
    default:
      // A single-line input would drop the line breaks of a stored text.
      return control(
        field.format === "multiline" || /[\r\n]/.test(written)
          ? h("textarea", { rows: 3 }, written)
          : line(written, { inputmode: field.hint === "email" && "email" }),
      );
  }
}

/**
 * @param {Control["input"]} input
 * @param {(text: string) => Json} [parse]
 * @returns {Control}
 */
function control(input, parse = String) {
  input.id = newId();
  function read() {
    // A date that is half filled in has no value, but must not pass for an empty one.
    if (input.validity.badInput) {
      return "incomplete";
    }
    return input.value === "" ? undefined : parse(input.value);
  }
  return { element: input, input, read };
}

/**
 * @param {string} value
 * @param {import("../ui/dom.js").Attributes} attributes
 */
const line = (value, attributes) => h("input", { autocomplete: "off", value, ...attributes });

/**
 * @param {[string, string][]} options
 * @param {string} chosen
 */
const choice = (options, chosen) => select([["", "—"], ...options], chosen);

/**
 * Once the user leaves it, it shows the number as it was read.
 * @param {string} value
 * @param {string} inputmode
 */
function numberLine(value, inputmode) {
  const input = line(number(value, false), { inputmode, class: "number" });
  input.addEventListener("change", () => (input.value = number(readNumber(input.value), false)));
  return input;
}

/** @param {string} digits */
export const integer = (digits) =>
  /^-?\d+$/.test(digits) && Number.isSafeInteger(Number(digits)) ? Number(digits) : digits;
