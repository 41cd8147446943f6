import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/messages.js";
import { empty, page, tabs } from "../ui/parts.js";
import { amend, href } from "../ui/place.js";
import { afterPause } from "../ui/region.js";
import { actionButton } from "./actions.js";
import { asOfButton, asOfIn, pastNotice } from "./as-of.js";
import { filters } from "./filters.js";
import { rowsOf } from "./rows.js";

/** @import { Visit } from "../ui/shell.js" */

const PAGE_ROWS = 25;

/** @param {Visit} visit */
export function listPage(visit) {
  const { catalog, names, settings } = visit;
  const entity = catalog.requireEntity(names[0] ?? "");
  const views = [...catalog.readable(entity.entity), ...catalog.reports(entity.entity)];
  const hasRows = views.some(({ grouped }) => !grouped);
  const view = views.find(({ projection }) => projection === settings.view) ?? views[0];
  const asOf = asOfIn(settings);
  // With no list to choose from, the forms of the other actions ask for an id.
  const actions = catalog
    .usableActions(entity.entity)
    .filter(({ kind }) => !asOf && (kind === "create" || !hasRows));

  return page(
    {
      title: entity.label,
      above: catalog.moduleLabel(entity.module),
      actions: actions.map((action) => actionButton(visit, action, { opensResult: hasRows })),
    },
    pastNotice(asOf),
    views.length > 1 &&
      tabs(
        views.map((each) => ({
          label: each.label,
          to: href(["work", entity.entity], { view: each.projection, ...asOf }),
          current: each === view,
        })),
      ),
    h(
      "div",
      { class: "card" },
      view
        ? list(visit, view)
        : empty(t("No list to show"), t("None of your roles may read these.")),
    ),
  );
}

/**
 * @param {Visit} visit
 * @param {ProjectionEntry} view
 */
function list({ catalog, settings }, view) {
  const asOf = asOfIn(settings);
  /** @type {FieldTest[]} */
  let tests = JSON.parse(settings.filter ?? "[]");
  const searched = view.fields.filter(({ name }) => view.search.includes(name));
  const search = h("input", {
    type: "search",
    "aria-label": t("Search"),
    placeholder: `Search ${searched.map(({ label }) => label.toLowerCase()).join(", ")}`,
    value: settings.search,
    oninput: afterPause(() => search.isConnected && narrow(tests)),
  });

  const rows = rowsOf(catalog, {
    view,
    limit: PAGE_ROWS,
    order: settings.sort ? { field: settings.sort, dir: settings.dir ?? "asc" } : undefined,
    sorted: ({ field, dir }) => amend({ sort: field, dir }),
    request: () => ({
      search: search.value.trim() || undefined,
      filter: tests.length > 0 ? { and: tests } : undefined,
      asOf,
    }),
    whenEmpty: () =>
      search.value || tests.length > 0
        ? empty(t("Nothing matches"), t("Change the search, or remove a filter."))
        : empty(asOf ? t("Nothing was here then") : t("Nothing here yet")),
  });

  /** @param {FieldTest[]} next */
  function narrow(next) {
    tests = next;
    amend({ search: search.value, filter: tests.length > 0 ? JSON.stringify(tests) : null });
    rows.restart();
  }

  return [
    h(
      "div",
      { class: "toolbar" },
      view.search.length > 0 && h("div", { class: "search" }, icon("search"), search),
      filters(catalog, view, tests, narrow),
      catalog.readsPast(view) && asOfButton(asOf),
    ),
    rows.element,
  ];
}
