// A cell's text as an input's value. What could mean two things is a fault, never a guess.

import { idsNamed, titleColumn } from "../forms/ref-picker.js";
import { integer } from "../forms/scalar.js";
import { parse, query } from "../protocol/http.js";
import { choiceLabel, isNumeric } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { readNumber } from "../ui/numbers.js";
import { cellText } from "./format.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/**
 * @typedef {object} Notation each is empty until the user says
 * @property {string} decimal the decimal mark
 * @property {string} order `dmy` or `mdy`
 */

const PLAIN = new Intl.NumberFormat("en", { useGrouping: false, maximumFractionDigits: 100 });
const SHORTENED = /^-?[1-9]([.,]\d+)?E\+\d{2,3}$/;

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
   * @param {string} entity
   * @param {string[]} ids of the file's own rows, which need no lookup
   */
  expect(entity, ids) {
    ids.forEach((id) => this.#named.set(`${entity} ${id}`, Promise.resolve([id])));
  }

  /**
   * Looks up many refs with one query, where their cells have an exact id or title.
   * @param {InputEntry} input
   * @param {string[]} cells
   */
  async prepare({ to }, cells) {
    const view = this.catalog.naming(to);
    const names = [...new Set(cells)].filter((name) => name && !this.#named.has(`${to} ${name}`));
    if (!view || names.length === 0) {
      return;
    }
    const title = titleColumn(this.catalog, view);
    const fields = ["id", ...(title?.type === "string" ? [title.name] : [])];
    const { rows, page } = await query({
      entity: view.entity,
      projection: view.projection,
      filter: { or: fields.map((field) => ({ field, op: "in", value: names })) },
      page: { limit: 1000, countUpTo: 0 },
    });
    for (const name of page.next ? [] : names) {
      const ids = rows
        .filter((row) => fields.some((field) => row[field] === name))
        .map(({ id }) => id);
      if (ids.length > 0) {
        this.#named.set(`${to} ${name}`, Promise.resolve(ids));
      }
    }
  }

  /**
   * Gives each value in one form, however it was written, since a row's id is made from them. Text
   * that fits no notation is passed on, for the server to name its fault.
   * @param {InputEntry} input
   * @param {string} cell
   * @returns {Promise<Json | undefined>}
   */
  async read(input, cell) {
    const scientific = isNumeric(input) ? exactly(cell) : undefined;
    if (SHORTENED.test(cell) && !scientific) {
      throw new CellFault(
        t("“{text}” is a long number that a spreadsheet has cut short.", { text: cell }),
      );
    }
    const text = scientific ?? cellText(cell).normalize();
    if (!text) {
      return undefined;
    }
    switch (input.type) {
      case "integer":
        return integer(scientific ?? this.#number(text, /^-?\d+$/));
      case "decimal":
        return scientific ?? this.#number(text);
      case "date":
        return this.#date(text);
      case "timestamp":
        return instant(text);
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
          items(text, input.of?.type).map(async (item) =>
            typeof item === "string" && input.of
              ? ((await this.read(input.of, item)) ?? item)
              : item,
          ),
        );
      default:
        return text;
    }
  }

  /**
   * @param {string} text
   * @param {RegExp} fits which of two readings count
   */
  #number(text, fits = /./) {
    const marks = this.notation.decimal ? [this.notation.decimal] : [".", ","];
    const signed = text
      .normalize("NFKC")
      .replace(/^\((.*)\)$|^(.*)-$/, "-$1$2")
      .replace(/^\+/, "");
    const readings = marks
      .map((decimal) => readNumber(signed, { decimal, group: decimal === "." ? "," : "." }))
      .filter((each) => /^-?\d+(\.\d+)?$/.test(each))
      .map((each) => each.replace(/^(-?)0+(?=\d)/, "$1").replace(/\.0*$|(\.\d*[1-9])0+$/, "$1"));
    const [reading, other] = new Set(readings.filter((each) => fits.test(each)));
    if (other) {
      throw new CellFault(
        t("“{text}” can be read in two ways. Say how numbers are written.", { text }),
      );
    }
    return reading ?? text;
  }

  /** @param {string} text */
  #date(text) {
    const padded = (/** @type {string[]} */ parts) =>
      parts.map((part) => part.padStart(2, "0")).join("-");
    const yearFirst = /^(\d{4})[./-](\d\d?)[./-](\d\d?)$/.exec(text);
    const [, first = "", second = "", year] = /^(\d\d?)[./-](\d\d?)[./-](\d{4})$/.exec(text) ?? [];
    if (!year) {
      return yearFirst ? padded(yearFirst.slice(1)) : text;
    }
    const { order } = this.notation;
    if (
      !order &&
      Number(first) !== Number(second) &&
      Math.max(Number(first), Number(second)) <= 12
    ) {
      throw new CellFault(
        t("“{text}” can be read in two ways. Say how dates are written.", { text }),
      );
    }
    const isDayFirst = order ? order === "dmy" : Number(first) > 12;
    return padded(isDayFirst ? [year, second, first] : [year, first, second]);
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

/**
 * A number such as `1.2505E+03`, if it has every digit that its exponent calls for.
 * @param {string} text
 */
function exactly(text) {
  const [, whole, fraction = "", exponent] =
    /^(-?\d)(?:[.,](\d+))?E([+-]?\d\d?)$/i.exec(text) ?? [];
  const written = /** @type {Intl.StringNumericLiteral} */ (`${whole}.${fraction}E${exponent}`);
  return Number(exponent) <= fraction.length ? PLAIN.format(written) : undefined;
}

/** @param {string} text */
function instant(text) {
  const [, day, minute, second = ":00", fraction = "", hours, minutes = "00"] =
    /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(\.\d+)? ?(?:Z|([+-]\d\d):?(\d\d)?)$/i.exec(text) ??
    [];
  const utc = new Date(`${day}T${minute}${second}${hours ?? "+00"}:${minutes}`).toJSON();
  // A Date would take the 30th of February for a day in March.
  if (!utc || !new Date(`${day}`).toJSON().startsWith(`${day}`)) {
    throw new CellFault(
      t("“{text}” is not a time with its offset, such as 2030-01-31 09:30+01:00.", { text }),
    );
  }
  return utc.replace(".000", /[1-9]/.test(fraction) ? fraction : "");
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
 * @param {string} text JSON, or words with commas between them
 * @param {string} [type] of an item. A number or a date may itself hold a comma
 * @returns {Json[]}
 */
function items(text, type = "") {
  if (["string", "enum", "ref"].includes(type) && !/^\[|[;|"\n]/.test(text)) {
    return text
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean);
  }
  try {
    return [parse(text)].flat();
  } catch {
    throw new CellFault(t("“{text}” is not a list.", { text }));
  }
}
