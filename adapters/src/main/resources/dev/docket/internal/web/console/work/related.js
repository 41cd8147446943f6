import { h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { card, empty } from "../ui/parts.js";
import { actionButton } from "./actions.js";
import { asOfIn } from "./as-of.js";
import { editLinesButton } from "./lines.js";
import { rowsOf } from "./rows.js";

/** @import { Pager } from "../ui/pager.js" */
/** @import { Visit } from "../ui/shell.js" */

const PAGE_ROWS = 10;
const MAX_INCLUDES = 16;

/** The collections of one instance. Each keeps its page and order while the instance changes. */
export class RelatedRows {
  /** @type {Map<string, Pager>} */
  #pagers = new Map();

  /**
   * @param {Visit} visit
   * @param {EntityEntry} entity
   */
  constructor(visit, entity) {
    const { catalog, settings } = visit;
    this.visit = visit;
    this.entity = entity;
    this.asOf = asOfIn(settings);
    this.lists = entity.collections.flatMap((collection) => {
      const view = catalog.showing(collection.of, collection.by);
      // A query by the ref would also show the instances that a where leaves out.
      return view && !collection.filtered && (!this.asOf || catalog.readsPast(view))
        ? { collection, view }
        : [];
    });
  }

  /** What a live query on the instance must hold in order to change with these lists. */
  include() {
    return this.lists.slice(0, MAX_INCLUDES).map(({ collection, view }) => ({
      collection: collection.name,
      projection: view.projection,
      limit: PAGE_ROWS,
    }));
  }

  refresh() {
    this.#pagers.forEach((pager) => pager.refresh());
  }

  /**
   * @param {Row} row
   * @param {ActionEntry[]} offered the actions that the instance allows
   */
  cards(row, offered) {
    const { visit, entity, asOf } = this;
    return this.lists.map(({ collection, view }) => {
      const { name, label, of, by } = collection;
      const pager =
        this.#pagers.get(name) ??
        rowsOf(visit.catalog, {
          view,
          name,
          limit: PAGE_ROWS,
          without: by,
          request: () => ({ filter: { field: by, op: "eq", value: row.id }, asOf }),
          whenEmpty: () => empty(t("None")),
        });
      this.#pagers.set(name, pager);
      const create = visit.catalog.usableActions(of).find(({ kind }) => kind === "create");
      const aside = h(
        "div",
        { class: "row" },
        !asOf && [
          editLinesButton(visit, { entity, row, collection, view, offered }),
          create && actionButton(visit, create, { given: { [by]: row.id } }, "small"),
        ],
      );
      return card({ title: label, aside }, pager.element);
    });
  }
}
