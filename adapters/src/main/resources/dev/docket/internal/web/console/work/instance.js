import { subjectReport } from "../audit/subject.js";
import { timeline } from "../audit/timeline.js";
import { post, query } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { badge, card, code, empty, facts, page } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { actionButton, unavailableActions } from "./actions.js";
import { asOfButton, asOfIn, pastNotice } from "./as-of.js";
import { cells } from "./cells.js";
import { rowsOf } from "./rows.js";
import { titleOf } from "./values.js";

/** @import { Visit } from "../ui/shell.js" */

const RELATED_ROWS = 10;

/** @param {Visit} visit */
export async function instancePage(visit) {
  const { catalog, settings } = visit;
  const [name = "", id = ""] = visit.names;
  const entity = catalog.requireEntity(name);
  const asOf = asOfIn(settings);
  const views = catalog.readable(name).filter((view) => !asOf || catalog.readsPast(view));
  const [found, actions] = await Promise.all([read(views, id, asOf), asOf ? [] : judged(name, id)]);
  const above = h("a", { href: href(["work", name], asOf) }, entity.label);
  const past = views.some((view) => catalog.readsPast(view)) && asOfButton(asOf);
  const history = catalog.auditor && [
    subjectReport(catalog, entity, id),
    timeline(catalog, entity, id),
  ];

  if (!found) {
    const missing = asOf
      ? empty(
          t("Nothing to show for that time"),
          t("It did not exist, or you may not read its past."),
        )
      : empty(t("Nothing to show"), t("It does not exist, or none of your roles may read it."));
    const heading = { title: id, above, actions: past };
    return page(heading, pastNotice(asOf), h("div", { class: "card" }, missing), history);
  }

  const { row, fields } = found;
  const details = await cells(catalog, fields, [row], asOf);
  const offered = actions.filter(({ available }) => available);
  const withheld = actions.filter(({ available }) => !available);
  return page(
    {
      title: titleOf(entity, row),
      above,
      beside: entity.facets.map(({ lifecycle }) => {
        const state = lifecycle && row[lifecycle];
        return state && badge(String(state), "info");
      }),
      below: [t("Id "), code(id), ` · version ${row.version}`],
      actions: [offered.map((action) => actionButton(visit, action, { row })), past],
    },
    pastNotice(asOf),
    card(t("Details"), facts(details.map(({ label, draw }) => [label, draw(row)]))),
    entity.collections.map((collection) => related(visit, collection, row, asOf)),
    unavailableActions(visit, withheld, row),
    history,
  );
}

/**
 * All that the caller may read of an instance, from every projection that shows it.
 * @param {ProjectionEntry[]} views
 * @param {string} id
 * @param {AsOf | undefined} asOf
 * @returns {Promise<{row: Row, fields: Shown[]} | undefined>}
 */
async function read(views, id, asOf) {
  const filter = { field: "id", op: "eq", value: id };
  const answers = await Promise.all(
    views.map(({ entity, projection }) => query({ entity, projection, filter, asOf })),
  );
  const rows = answers.flatMap((answer) => answer.rows);
  const fields = views.flatMap((view, index) =>
    answers[index]?.total ? view.fields.map((field) => ({ ...field, view })) : [],
  );
  return rows.length === 0
    ? undefined
    : {
        // The oldest version wins, so that an update never overwrites what was not shown.
        row: Object.assign({}, ...rows.sort((one, other) => other.version - one.version)),
        fields: [...new Map(fields.map((field) => [field.name, field])).values()],
      };
}

/**
 * @param {string} entity
 * @param {string} id
 */
async function judged(entity, id) {
  /** @type {Manifest} */
  const { actions } = await post("capabilities", { entity, id });
  const last = (/** @type {ActionEntry} */ action) =>
    Number(["delete", "erase"].includes(action.kind));
  return actions.filter(({ kind }) => kind !== "create").sort((a, b) => last(a) - last(b));
}

/**
 * @param {Visit} visit
 * @param {EntityEntry["collections"][number]} collection
 * @param {Row} row
 * @param {AsOf | undefined} asOf
 */
function related(visit, { label, of, by, filtered }, row, asOf) {
  const { catalog } = visit;
  const view = catalog.showing(of, by);
  // A query by the ref would also show the instances that a where leaves out.
  if (!view || filtered || (asOf && !catalog.readsPast(view))) {
    return null;
  }
  const create = catalog.usableActions(of).find(({ kind }) => kind === "create");
  const rows = rowsOf(catalog, {
    view,
    limit: RELATED_ROWS,
    without: by,
    request: () => ({ filter: { field: by, op: "eq", value: row.id }, asOf }),
    whenEmpty: () => empty(t("None")),
  });
  const aside =
    create && !asOf && actionButton(visit, create, { given: { [by]: row.id } }, "small");
  return card({ title: label, aside }, rows.element);
}
