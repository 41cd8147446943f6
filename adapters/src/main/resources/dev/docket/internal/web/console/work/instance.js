import { subjectReport } from "../audit/subject.js";
import { timeline } from "../audit/timeline.js";
import { translateLabels } from "../protocol/catalog.js";
import { get, path, post } from "../protocol/http.js";
import { follow } from "../protocol/live.js";
import { connectionStatus } from "../ui/connection.js";
import { dialogsClosed } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { choiceLabel } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { badge, card, code, facts, page } from "../ui/parts.js";
import { href, recall } from "../ui/place.js";
import { Region } from "../ui/region.js";
import { actionButton, unavailableActions } from "./actions.js";
import { asOfButton, asOfIn, pastNotice } from "./as-of.js";
import { cells } from "./cells.js";
import { whyMissing } from "./missing.js";
import { readInstance } from "./read-instance.js";
import { RelatedRows } from "./related.js";
import { titleOf } from "./values.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Visit } from "../ui/shell.js" */
/** @import { Cell } from "./cells.js" */

/** @param {Visit} visit */
export async function instancePage(visit) {
  const [given = "", id = ""] = visit.names;
  const entity = visit.catalog.entity(given) ?? (await formerEntity(visit.catalog, given, id));
  const instance = new InstancePage(visit, entity, id);
  await instance.refresh();
  instance.follow();
  return instance.region.element;
}

/** Draws itself again in place, after the user's own action or another's. */
class InstancePage {
  region = new Region(h("div", { class: "region page" }));
  #connection = connectionStatus();
  #turn = 0;
  #drawn = "";
  /** @type {Awaited<ReturnType<typeof readInstance>>} */
  #found;

  /**
   * @param {Visit} visit
   * @param {EntityEntry} entity
   * @param {string} id
   */
  constructor(visit, entity, id) {
    const reload = async () => {
      this.#drawn = "";
      this.region.element.ariaBusy = "true";
      await this.refresh().catch(() => (visit.signal.aborted ? undefined : visit.reload()));
    };
    this.visit = { ...visit, reload };
    this.entity = entity;
    this.id = id;
    this.asOf = asOfIn(visit.settings);
    this.related = new RelatedRows(this.visit, entity);
  }

  /** One stream serves the whole page, since a browser has only six connections to a server. */
  follow() {
    const { entity, id, visit } = this;
    const view = this.#found?.widest;
    if (this.asOf || !view) {
      return;
    }
    const request = {
      entity: entity.entity,
      projection: view.projection,
      filter: { field: "id", op: "eq", value: id },
      include: this.related.include(),
    };
    follow(request, visit.signal, {
      lost: () => this.#connection.connected(false),
      answered: async ({ position }) => {
        // A dialog gives the focus back to its button, which must still be there.
        await dialogsClosed();
        if (position !== this.#found?.position && !visit.signal.aborted) {
          await this.refresh();
        }
        this.#connection.connected(true);
      },
    });
  }

  async refresh() {
    const { entity, id, asOf } = this;
    const { catalog } = this.visit;
    const turn = ++this.#turn;
    const [found, actions] = await Promise.all([
      readInstance(catalog, entity.entity, id, asOf),
      asOf ? [] : judged(entity.entity, id),
    ]);
    const details = found ? await cells(catalog, found.fields, [found.row], asOf) : [];
    const missing = found ? undefined : await whyMissing(catalog, entity, id, actions, asOf);
    if (turn !== this.#turn) {
      return;
    }
    this.#found = found;
    this.related.refresh();
    const state = JSON.stringify([found?.row, actions]);
    if (state !== this.#drawn) {
      this.#drawn = state;
      this.region.replace(this.#draw(actions, details, missing));
    }
    this.region.element.ariaBusy = null;
  }

  /**
   * @param {ActionEntry[]} actions
   * @param {Cell[]} details
   * @param {{reason: HTMLElement, title?: string}} [missing]
   */
  #draw(actions, details, missing) {
    const { visit, entity, id, asOf } = this;
    const { catalog } = visit;
    const row = this.#found?.row;
    const offered = actions.filter(({ available }) => available);
    const withheld = actions.filter(
      ({ available, error }) => !available && error?.code !== "NOT_FOUND",
    );
    const hasPast = catalog.readable(entity.entity).some((view) => catalog.readsPast(view));
    return page(
      {
        title: row ? titleOf(entity, row) : (missing?.title ?? entity.label),
        above: listLink(entity, asOf),
        beside: entity.facets.map(({ lifecycle }) => {
          const state = lifecycle && row?.[lifecycle];
          return state && badge(choiceLabel(String(state)), "info");
        }),
        below: [
          row && t("Version {version}", { version: row.version }),
          catalog.auditor && [row && " · ", code(id)],
          " ",
          this.#connection.element,
        ],
        actions: [
          offered.map((action) => actionButton(visit, action, { row, id })),
          hasPast && asOfButton(asOf),
        ],
      },
      pastNotice(asOf),
      row
        ? [
            card(t("Details"), facts(details.map(({ label, draw }) => [label, draw(row)]))),
            this.related.cards(row, offered),
          ]
        : h("div", { class: "card" }, missing?.reason),
      unavailableActions(visit, withheld, { row, id }),
      catalog.auditor && [subjectReport(catalog, entity, id), timeline(catalog, entity, id)],
    );
  }
}

/**
 * An instance's history knows each name that its entity ever had.
 * @param {Catalog} catalog
 * @param {string} name
 * @param {string} id
 */
async function formerEntity(catalog, name, id) {
  /** @type {{versions?: InstanceVersion[]}} */
  const { versions = [] } = catalog.auditor ? await get(path`audit/instances/${name}/${id}`) : {};
  const present = versions.map(({ action }) => catalog.action(action)?.entity).find(Boolean);
  return catalog.requireEntity(present ?? name);
}

/**
 * It goes back if the user came from the list, which then has its filters and its page.
 * @param {EntityEntry} entity
 * @param {AsOf | undefined} asOf
 */
function listLink({ entity, label }, asOf) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    const isPlain = !event.ctrlKey && !event.metaKey && !event.shiftKey;
    if (isPlain && recall("from")?.split("?")[0] === href(["work", entity])) {
      event.preventDefault();
      history.back();
    }
  }
  return h("a", { href: href(["work", entity], asOf), onclick }, label);
}

/**
 * @param {string} entity
 * @param {string} id
 */
async function judged(entity, id) {
  /** @type {Manifest} */
  const capabilities = await post("capabilities", { entity, id });
  translateLabels(capabilities);
  const last = (/** @type {ActionEntry} */ action) =>
    Number(["delete", "erase"].includes(action.kind));
  return capabilities.actions
    .filter(({ kind }) => kind !== "create")
    .sort((a, b) => last(a) - last(b));
}
