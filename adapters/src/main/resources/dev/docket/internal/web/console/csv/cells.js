// A cell's text as an input's value. What could mean two things is a fault, never a guess.

import { idsNamed } from "../forms/ref-picker.js";
import { integer } from "../forms/scalar.js";
import { parse } from "../protocol/http.js";
import { choiceLabel } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { readNumber } from "../ui/numbers.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/**
 * @typedef {object} Notation each is empty until the user says
 * @property {string} decimal the decimal mark
 * @property {string} order `dmy` or `mdy`
 */

export class CellFault extends Error {}

/** @param {string} text */
export const folded = (text) =>
  text
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]/g, "");

export class CellReader {
  /** @type {Map<string, Promise<string[]>>} */
  #named = new Map();

  /**
   * @param {Catalog} catalog
   * @param {Notation} notation
   */
  constructor(catalog, notation) {
    this.catalog = catalog;
    this.notation = notation;
  }

  /**
   * Text that fits no notation is passed on, for the server to name its fault.
   * @param {InputEntry} input
   * @param {string} text
   * @returns {Promise<Json>}
   */
  async read(input, text) {
    switch (input.type) {
      case "integer":
        return integer(this.#number(text));
      case "decimal":
        return this.#number(text).replace(/(\.\d{3})0$/, "$1");
      case "date":
        return this.#date(text);
      case "boolean":
        return truth(text) ?? text;
      case "enum":
        return (
          input.choices?.find((each) => each === text) ??
          input.choices?.find((each) =>
            [each, choiceLabel(each)].map(folded).includes(folded(text)),
          ) ??
          text
        );
      case "ref":
        return this.#ref(input.to ?? "", text);
      case "list":
        return Promise.all(
          items(text).map((item) =>
            typeof item === "string" && input.of ? this.read(input.of, item) : item,
          ),
        );
      default:
        return text;
    }
  }

  /** @param {string} text */
  #number(text) {
    const marks = this.notation.decimal ? [this.notation.decimal] : [".", ","];
    const readings = marks
      .map((decimal) => readNumber(text, { decimal, group: decimal === "." ? "," : "." }))
      .filter((reading) => /^-?\d+(\.\d+)?$/.test(reading));
    if (new Set(readings).size > 1) {
      throw new CellFault(
        t("“{text}” can be read in two ways. Say how numbers are written.", { text }),
      );
    }
    return readings[0] ?? text;
  }

  /** @param {string} text */
  #date(text) {
    const [, first = "", second = "", year] = /^(\d\d?)[./-](\d\d?)[./-](\d{4})$/.exec(text) ?? [];
    if (!year) {
      return text;
    }
    if (!this.notation.order) {
      throw new CellFault(
        t("“{text}” can be read in two ways. Say how dates are written.", { text }),
      );
    }
    const monthAndDay = this.notation.order === "dmy" ? [second, first] : [first, second];
    return [year, ...monthAndDay.map((part) => part.padStart(2, "0"))].join("-");
  }

  /**
   * @param {string} entity
   * @param {string} text
   */
  async #ref(entity, text) {
    const view = this.catalog.naming(entity);
    const key = `${entity} ${text}`;
    const named =
      this.#named.get(key) ?? (view ? idsNamed(this.catalog, view, text) : Promise.resolve([]));
    this.#named.set(key, named);
    const [id = text, other] = await named;
    if (other) {
      throw new CellFault(t("Several are called “{text}”. Give the id instead.", { text }));
    }
    return id;
  }
}

/** @param {string} text */
function truth(text) {
  const isAmong = (/** @type {string[]} */ words) => words.map(folded).includes(folded(text));
  if (isAmong(["true", "yes", "y", "1", t("Yes")])) {
    return true;
  }
  return isAmong(["false", "no", "n", "0", t("No")]) ? false : undefined;
}

/**
 * @param {string} text JSON, or items with commas between them
 * @returns {Json[]}
 */
function items(text) {
  try {
    return text.startsWith("[") ? parse(text) : text.split(",").map((item) => item.trim());
  } catch {
    throw new CellFault(t("“{text}” is not a list.", { text }));
  }
}
