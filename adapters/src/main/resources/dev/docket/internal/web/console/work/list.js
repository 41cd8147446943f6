import { downloadButton } from "../csv/download.js";
import { importButton } from "../csv/import.js";
import { Selection } from "../jobs/selection.js";
import { groupingIn, reportButton, reportView } from "../reports/builder.js";
import { barChart } from "../reports/chart.js";
import { connectionStatus } from "../ui/connection.js";
import { h } from "../ui/dom.js";
import { listed } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/messages.js";
import { empty, notice, page, tabs } from "../ui/parts.js";
import { amend, here, href } from "../ui/place.js";
import { afterPause } from "../ui/region.js";
import { actionButton } from "./actions.js";
import { asOfButton, asOfIn, pastNotice } from "./as-of.js";
import { filters } from "./filters.js";
import { rowsOf } from "./rows.js";

/** @import { Visit } from "../ui/shell.js" */

const PAGE_ROWS = 25;
const PAGE_GROUPS = 100;

/** @param {Visit} visit */
export function listPage(visit) {
  const { catalog, names, settings } = visit;
  const entity = catalog.requireEntity(names[0] ?? "");
  const views = [...catalog.readable(entity.entity), ...catalog.reports(entity.entity)];
  const hasRows = views.some(({ grouped }) => !grouped);
  const view = views.find(({ projection }) => projection === settings.view) ?? views[0];
  const asOf = asOfIn(settings);
  // With no list to choose from, the other actions' forms ask which instance is meant.
  const actions = catalog
    .usableActions(entity.entity)
    .filter(({ kind }) => !asOf && (kind === "create" || !hasRows));
  const create = actions.find(({ name }) => name === "create");

  return page(
    {
      title: entity.label,
      above: catalog.moduleLabel(entity.module),
      actions: [
        create && importButton(visit, create),
        actions.map((action) => actionButton(visit, action, { opensResult: hasRows })),
      ],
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
    catalog.auditor &&
      view?.restricted &&
      notice(
        "warn",
        t(
          "“{list}” has a condition, which does not apply to auditors. You see every row, not only those that its own users see.",
          { list: view.label },
        ),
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
function list(visit, view) {
  const { catalog, settings, signal } = visit;
  const asOf = asOfIn(settings);
  const group = view.grouped ? undefined : groupingIn(settings);
  const shown = group ? reportView(view, group) : view;
  /** @type {FieldTest[]} */
  let tests = JSON.parse(settings.filter ?? "[]");
  const searched = view.fields.filter(({ name }) => view.search.includes(name));
  const search = h("input", {
    type: "search",
    "aria-label": t("Search"),
    placeholder: t("Search: {fields}", { fields: listed(searched.map(({ label }) => label)) }),
    value: settings.search,
    oninput: afterPause(() => search.isConnected && narrow(tests)),
  });
  const matching = () => ({
    search: search.value.trim() || undefined,
    filter: tests.length > 0 ? { and: tests } : undefined,
  });
  const request = () => ({ ...matching(), group, asOf });
  const order = () => {
    const { sort, dir = "asc" } = here().settings;
    return sort ? { field: sort, dir } : undefined;
  };
  const selection = shown.grouped || asOf ? undefined : Selection.of(catalog, view, matching);
  const { element: connection, connected } = connectionStatus();

  const rows = rowsOf(catalog, {
    view: shown,
    name: "list",
    limit: shown.grouped ? PAGE_GROUPS : PAGE_ROWS,
    order: order(),
    sorted: ({ field, dir }) => amend({ sort: field, dir }),
    request,
    before: selection?.checkbox,
    above: shown.grouped ? barChart(shown, signal) : undefined,
    live: asOf ? undefined : { signal, connected },
    whenEmpty: () =>
      search.value || tests.length > 0
        ? empty(t("Nothing matches"), t("Change the search, or remove a filter."))
        : empty(asOf ? t("Nothing was here then") : t("Nothing here yet")),
  });

  /** @param {FieldTest[]} next */
  function narrow(next) {
    tests = next;
    amend({ search: search.value, filter: tests.length > 0 ? JSON.stringify(tests) : null });
    selection?.clear();
    rows.restart();
  }

  return [
    h(
      "div",
      { class: "toolbar" },
      view.search.length > 0 && h("div", { class: "search" }, icon("search"), search),
      filters(catalog, view, tests, narrow),
      connection,
      selection?.element,
      !view.grouped && reportButton(view, group),
      downloadButton(shown, () => ({ ...request(), sort: [order() ?? shown.sort].flat() })),
      catalog.readsPast(view) && asOfButton(asOf),
    ),
    rows.element,
  ];
}
