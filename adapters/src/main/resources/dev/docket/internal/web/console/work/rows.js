import { query } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { isNumeric } from "../ui/format.js";
import { Pager } from "../ui/pager.js";
import { href } from "../ui/place.js";
import { rowLink, table } from "../ui/table.js";
import { asOfSettings } from "./as-of.js";
import { cells } from "./cells.js";
import { titleOf } from "./values.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Child } from "../ui/dom.js" */

/**
 * @typedef {object} Listing
 * @property {ProjectionEntry} view
 * @property {number} limit
 * @property {() => Partial<QueryRequest>} request what narrows the rows just now
 * @property {() => Child} whenEmpty
 * @property {Order} [order]
 * @property {(order: Order) => void} [sorted]
 * @property {string} [without] a ref that is the same in every row
 */

/**
 * A projection's rows, sorted and paged by the server.
 * @param {Catalog} catalog
 * @param {Listing} listing
 */
export function rowsOf(catalog, { view, limit, request, whenEmpty, order, sorted, without }) {
  const entity = catalog.requireEntity(view.entity);
  const fields = view.fields.filter(({ name }) => name.split(".")[0] !== without);

  /** @param {string} field */
  function sorting(field) {
    const current = order ?? view.sort[0];
    const dir = current?.field === field ? current.dir : undefined;
    const sort = () => {
      order = { field, dir: dir === "asc" ? "desc" : "asc" };
      sorted?.(order);
      pager.restart();
    };
    return { dir, sort };
  }

  /** @param {string | undefined} after */
  async function load(after) {
    const narrowed = request();
    const { rows, total, page } = await query({
      entity: view.entity,
      projection: view.projection,
      sort: order && [order],
      page: { limit, after },
      ...narrowed,
    });
    const all = await cells(catalog, fields, rows, narrowed.asOf);
    const title = view.grouped
      ? undefined
      : all.find(({ name, field }) => name === entity.title && field.name === name);
    /** @param {Row} row */
    const link = (row) =>
      rowLink(
        href(["work", view.entity, row.id], asOfSettings(narrowed.asOf)),
        h("bdi", {}, titleOf(entity, row)),
      );
    const first = { label: title?.label ?? "Id", cell: link, ...sorting(title?.name ?? "id") };
    const columns = [
      ...(view.grouped ? [] : [first]),
      ...all
        .filter((cell) => cell !== title)
        .map(({ field, label, draw }) => ({
          label,
          cell: draw,
          numeric: isNumeric(field),
          ...sorting(field.name),
        })),
    ];
    const content = rows.length > 0 ? table(rows, columns) : whenEmpty();
    return { content, next: page.next, count: rows.length, total };
  }

  const pager = new Pager(load);
  return pager;
}
