import { query } from "../protocol/http.js";
import { follow } from "../protocol/live.js";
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
/** @import { Cell } from "./cells.js" */

const MAX_COUNTED = 1000;

/**
 * @typedef {object} Listing
 * @property {ProjectionEntry} view
 * @property {string} name tells it from the page's other listings
 * @property {number} limit
 * @property {() => Partial<QueryRequest>} request what narrows the rows just now
 * @property {() => Child} whenEmpty
 * @property {Order} [order]
 * @property {(order: Order) => void} [sorted]
 * @property {string} [without] a ref that is the same in every row
 * @property {(row: Row, title: string) => Child} [before] each row's link
 * @property {(rows: Row[], columns: Cell[]) => Child} [above] the table
 * @property {{signal: AbortSignal, connected: (is: boolean) => void}} [live]
 */

/**
 * A projection's rows, sorted and paged by the server.
 * @param {Catalog} catalog
 * @param {Listing} listing
 */
export function rowsOf(catalog, listing) {
  const { view, limit, request, whenEmpty, sorted, without, before, above, live } = listing;
  let { order } = listing;
  const entity = catalog.requireEntity(view.entity);
  const fields = view.fields
    .filter(({ name }) => name.split(".")[0] !== without)
    .map((field) => ({ ...field, view }));
  const answerTo = live ? liveAnswers(live, () => pager.refresh()) : query;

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

  /**
   * @param {Cell | undefined} title
   * @param {AsOf | undefined} asOf
   */
  function linkColumn(title, asOf) {
    /** @param {Row} row */
    function cell(row) {
      const name = titleOf(entity, row);
      const to = href(["work", view.entity, row.id], asOfSettings(asOf));
      const link = rowLink(to, title ? h("bdi", {}, name) : t("View"));
      link.dataset.keep = to;
      link.ariaLabel = title ? null : t("View {name}", { name });
      return [before?.(row, name), link];
    }
    return { label: title?.label ?? entity.label, cell, ...(title && sorting(title.name)) };
  }

  /** @param {string | undefined} after */
  async function load(after) {
    const narrowed = request();
    const { search, filter, asOf } = narrowed;
    // The server knows the number of all rows, and of groups, without counting them.
    const isCounted = !view.grouped && Boolean(search || filter || asOf || view.restricted);
    const { rows, total, page } = await answerTo({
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
    const columns = [
      ...(view.grouped ? [] : [linkColumn(title, asOf)]),
      ...all
        .filter((cell) => cell !== title)
        .map(({ field, label, draw }) => ({
          label,
          cell: draw,
          numeric: isNumeric(field) && !view.groupedBy?.some(({ name }) => name === field.name),
          ...(field.of || field.type === "file" ? {} : sorting(field.name)),
        })),
    ];
    const content = rows.length > 0 ? [above?.(rows, all), table(rows, columns)] : whenEmpty();
    const isCut = isCounted && total > MAX_COUNTED;
    const shownTotal = isCut ? t("more than {count}", { count: MAX_COUNTED }) : total;
    return { content, next: page.next, count: rows.length, total: shownTotal };
  }

  const pager = new Pager(load, listing.name);
  return pager;
}

/**
 * Answers queries, and follows the latest one. When its answer changes, asking again gives the new one.
 * @param {NonNullable<Listing["live"]>} live
 * @param {() => void} changed
 * @returns {typeof query}
 */
function liveAnswers({ signal, connected }, changed) {
  let following = new AbortController();
  /** @type {{request: string, answer: QueryRecord} | undefined} */
  let latest;
  const content = (/** @type {QueryRecord} */ { rows, total }) => JSON.stringify([rows, total]);

  return async (request) => {
    if (latest?.request === JSON.stringify(request)) {
      return latest.answer;
    }
    latest = undefined;
    following.abort();
    following = new AbortController();
    const until = AbortSignal.any([signal, following.signal]);
    const held = { request: JSON.stringify(request), answer: await query(request) };
    if (!until.aborted) {
      latest = held;
      follow(request, until, {
        lost: () => connected(false),
        answered(answer) {
          connected(true);
          if (content(answer) !== content(held.answer)) {
            held.answer = answer;
            changed();
          }
        },
      });
    }
    return held.answer;
  };
}
