import { subjectReport } from "../audit/subject.js";
import { timeline } from "../audit/timeline.js";
import { translateLabels } from "../protocol/catalog.js";
import { get, path, post } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { choiceLabel } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { badge, card, code, empty, facts, page } from "../ui/parts.js";
import { href, recall } from "../ui/place.js";
import { actionButton, unavailableActions } from "./actions.js";
import { asOfButton, asOfIn, pastNotice } from "./as-of.js";
import { cells } from "./cells.js";
import { editLinesButton } from "./lines.js";
import { whyMissing } from "./missing.js";
import { readInstance } from "./read-instance.js";
import { rowsOf } from "./rows.js";
import { titleOf } from "./values.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Visit } from "../ui/shell.js" */

const RELATED_ROWS = 10;

/** @param {Visit} visit */
export async function instancePage(visit) {
  const { catalog, settings } = visit;
  const [given = "", id = ""] = visit.names;
  const entity = catalog.entity(given) ?? (await formerEntity(catalog, given, id));
  const name = entity.entity;
  const asOf = asOfIn(settings);
  const [found, actions] = await Promise.all([
    readInstance(catalog, name, id, asOf),
    asOf ? [] : judged(name, id),
  ]);
  const { row, fields = [] } = found ?? {};
  const missing = asOf
    ? {
        reason: empty(
          t("Nothing to show for that time"),
          t("It did not exist, or you may not read its past."),
        ),
      }
    : !row && (await whyMissing(catalog, entity, id, actions));
  const details = row ? await cells(catalog, fields, [row], asOf) : [];
  const offered = actions.filter(({ available }) => available);
  const withheld = actions.filter(
    ({ available, error }) => !available && error?.code !== "NOT_FOUND",
  );
  const past = catalog.readable(name).some((view) => catalog.readsPast(view)) && asOfButton(asOf);
  return page(
    {
      title: row ? titleOf(entity, row) : (missing && missing.title) || entity.label,
      above: listLink(entity, asOf),
      beside: entity.facets.map(({ lifecycle }) => {
        const state = lifecycle && row?.[lifecycle];
        return state && badge(choiceLabel(String(state)), "info");
      }),
      below: [
        row && t("Version {version}", { version: row.version }),
        catalog.auditor && [row && " · ", code(id)],
      ],
      actions: [offered.map((action) => actionButton(visit, action, { row, id })), past],
    },
    pastNotice(asOf),
    row
      ? [
          card(t("Details"), facts(details.map(({ label, draw }) => [label, draw(row)]))),
          entity.collections.map((collection) => related(visit, entity, collection, row, offered)),
        ]
      : h("div", { class: "card" }, missing && missing.reason),
    unavailableActions(visit, withheld, { row, id }),
    catalog.auditor && [subjectReport(catalog, entity, id), timeline(catalog, entity, id)],
  );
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

/**
 * @param {Visit} visit
 * @param {EntityEntry} entity
 * @param {EntityEntry["collections"][number]} collection
 * @param {Row} row
 * @param {ActionEntry[]} offered the actions that the instance allows
 */
function related(visit, entity, collection, row, offered) {
  const { catalog } = visit;
  const { label, of, by, filtered } = collection;
  const asOf = asOfIn(visit.settings);
  const view = catalog.showing(of, by);
  // A query by the ref would also show the instances that a where leaves out.
  if (!view || filtered || (asOf && !catalog.readsPast(view))) {
    return null;
  }
  const create = catalog.usableActions(of).find(({ kind }) => kind === "create");
  const rows = rowsOf(catalog, {
    view,
    limit: RELATED_ROWS,
    name: collection.name,
    without: by,
    request: () => ({ filter: { field: by, op: "eq", value: row.id }, asOf }),
    whenEmpty: () => empty(t("None")),
  });
  const aside = h(
    "div",
    { class: "row" },
    !asOf && [
      editLinesButton(visit, { entity, row, collection, view, offered }),
      create && actionButton(visit, create, { given: { [by]: row.id } }, "small"),
    ],
  );
  return card({ title: label, aside }, rows.element);
}
