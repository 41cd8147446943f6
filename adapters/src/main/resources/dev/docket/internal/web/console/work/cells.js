import { path, queryString } from "../protocol/http.js";
import { keyLabel } from "../reports/keys.js";
import { h } from "../ui/dom.js";
import { shortId, text } from "../ui/format.js";
import { button } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { previewFile } from "../ui/preview.js";
import { asOfSettings } from "./as-of.js";
import { absent, shown, titles, unnamed } from "./values.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Child } from "../ui/dom.js" */

/**
 * @typedef {object} Cell
 * @property {Typed} field the one that it sorts by
 * @property {string} name
 * @property {string} label
 * @property {(row: Row) => Child} draw
 */

/**
 * How to show each of some fields. A ref becomes a link that bears its target's title, and takes
 * the place of a column that holds only that title.
 * @param {Catalog} catalog
 * @param {Shown[]} fields
 * @param {Row[]} rows
 * @param {AsOf} [asOf]
 * @returns {Promise<Cell[]>}
 */
export function cells(catalog, fields, rows, asOf) {
  /** @param {Typed} ref */
  const titleColumn = (ref) =>
    fields.find(({ name }) => ref.to && name === `${ref.name}.${catalog.entity(ref.to)?.title}`);
  const merged = fields.map(titleColumn);

  /** @param {Shown} field */
  async function cell(field) {
    const { name, label, to } = field;
    if (field.type === "file") {
      return { field, name, label, draw: (/** @type {Row} */ row) => fileButton(field, row, asOf) };
    }
    if (!to) {
      return {
        field,
        name,
        label,
        draw: (/** @type {Row} */ row) => keyLabel(field, row[name]) ?? shown(field, row[name]),
      };
    }
    const column = titleColumn(field);
    const ids = rows.map((row) => row[name]).filter((id) => typeof id === "string");
    const known = await titles(catalog, to, column ? [] : ids, asOf);

    /** @param {Row} row */
    function draw(row) {
      const id = row[name];
      if (typeof id !== "string") {
        return shown(field, id);
      }
      const given = column && row[column.name];
      const called = column ? (given ? text(column, given) : unnamed(id)) : known.get(id);
      const title = h("bdi", {}, called ?? shortId(id));
      return catalog.readable(to).length > 0
        ? h("a", { href: href(["work", to ?? "", id], asOfSettings(asOf)) }, title)
        : title;
    }
    return { field: column ?? field, name, label, draw };
  }

  return Promise.all(
    fields
      .filter((field) => !merged.includes(field) && !["id", "version"].includes(field.name))
      .map(cell),
  );
}

/**
 * @param {Shown} field
 * @param {Row} row
 * @param {AsOf | undefined} asOf
 */
function fileButton(field, row, asOf) {
  const file = /** @type {FileValue | null} */ (row[field.name]);
  if (!file) {
    return absent();
  }
  const { entity, projection } = field.view;
  const route =
    path`files/${entity}/${projection}/${row.id}/${field.name}` +
    queryString({ asOf: Object.values(asOf ?? {})[0] });
  return button(h("bdi", {}, text(field, file)), () => previewFile({ ...file, route }), "small");
}
