import { query } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { isNumeric } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { Pager } from "../ui/pager.js";
import { href } from "../ui/place.js";
import { rowLink, table } from "../ui/table.js";
import { asOfSettings } from "./as-of.js";
import { cells } from "./cells.js";
import { titleOf } from "./values.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Child } from "../ui/dom.js" */

const MAX_COUNTED = 1000;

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
  const fields = view.fields
    .filter(({ name }) => name.split(".")[0] !== without)
    .map((field) => ({ ...field, view }));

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
    const { search, filter, asOf } = narrowed;
    // The server knows the number of all rows, and of groups, without counting them.
    const isCounted = !view.grouped && Boolean(search || filter || asOf || view.restricted);
    const { rows, total, page } = await query({
      entity: view.entity,
      projection: view.projection,
      sort: order && [order],
      page: { limit, after, countUpTo: isCounted ? MAX_COUNTED + 1 : undefined },
      ...narrowed,
    });
    const all = await cells(catalog, fields, rows, asOf);
    const title = view.grouped
      ? undefined
      : all.find(({ name, field }) => name === entity.title && field.name === name);
    /** @param {Row} row */
    const link = (row) =>
      rowLink(
        href(["work", view.entity, row.id], asOfSettings(asOf)),
        h("bdi", {}, titleOf(entity, row)),
      );
    const first = { label: title?.label ?? t("Id"), cell: link, ...sorting(title?.name ?? "id") };
    const columns = [
      ...(view.grouped ? [] : [first]),
      ...all
        .filter((cell) => cell !== title)
        .map(({ field, label, draw }) => ({
          label,
          cell: draw,
          numeric: isNumeric(field),
          ...(field.of || field.type === "file" ? {} : sorting(field.name)),
        })),
    ];
    const content = rows.length > 0 ? table(rows, columns) : whenEmpty();
    const shownTotal = isCounted && total > MAX_COUNTED ? `more than ${MAX_COUNTED}` : total;
    return { content, next: page.next, count: rows.length, total: shownTotal };
  }

  const pager = new Pager(load);
  return pager;
}
