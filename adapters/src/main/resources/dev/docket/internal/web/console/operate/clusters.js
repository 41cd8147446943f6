import { actorName, members } from "../audit/wording.js";
import { graphFigure } from "../drawing/graph.js";
import { get, path } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { listed, moment, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { number } from "../ui/numbers.js";
import { Pager } from "../ui/pager.js";
import { badge, card, empty, facts, muted, notice, page, status } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { rowLink, table } from "../ui/table.js";
import { absent } from "../work/values.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Visit } from "../ui/shell.js" */

const PAGE_CHANGES = 25;
const MAX_NAMED_NODES = 3;

/** @type {Record<string, string>} */
const METHODS = {
  apply: t("Graph applied"),
  update: t("Run updated"),
  stop: t("Run stopped"),
  resubmit: t("Run again"),
  delete: t("Cluster emptied"),
};

export function clustersPage() {
  const pager = new Pager(async (after) => {
    /** @type {{clusters: {name: string, status: ClusterStatus}[], next?: string}} */
    const { clusters, next } = await get("clusters", { after });
    const rows = clusters.map((cluster) => ({ name: cluster.name, ...cluster.status }));
    const list = table(rows, [
      {
        label: t("Cluster"),
        cell: ({ name }) => rowLink(href(["clusters", name]), h("bdi", {}, name)),
      },
      { label: t("Phase"), cell: phase },
      { label: t("Run"), cell: (row) => (row.currentRunId ? runName(row.currentRunId) : absent()) },
      { label: t("Labels"), cell: (row) => labels(row.operational?.labels) },
      { label: t("Generation"), cell: (row) => row.observedGeneration ?? absent(), numeric: true },
    ]);
    const none = empty(
      t("No clusters yet"),
      t("A cluster appears here once it has admitted a graph."),
    );
    return { content: clusters.length > 0 ? list : none, next };
  }, "clusters");
  return page(
    {
      title: t("Clusters"),
      above: t("Operate"),
      below: t("Each holds one verified graph at a time."),
    },
    h("div", { class: "card" }, pager.element),
  );
}

/** @param {string} runId */
const runName = (runId) => t("Run {number}", { number: runId.replace("run-", "") });

/** @param {ClusterStatus} state */
const phase = (state) =>
  status(state.operational?.dispatchState === "suspended" ? "suspended" : state.phase);

/** @param {Record<string, string>} [given] */
const labels = (given = {}) =>
  Object.entries(given).map(([name, value]) => [badge(`${name}: ${value}`), " "]);

/**
 * @param {string} name
 * @param {{after?: string, limit: number}} range
 * @returns {Promise<{entries: ClusterChange[], next?: number, status: ClusterStatus}>}
 */
const history = (name, range) =>
  get(path`clusters/${name}/history`, { ...range, newestFirst: "true" });

/** @param {Visit} visit */
export async function clusterPage({ catalog, names: [name = ""], settings }) {
  const { entries, status: now } = await history(name, { limit: 1 });
  const heading = {
    title: name,
    above: h("a", { href: href(["clusters"]) }, t("Clusters")),
    beside: [phase(now), labels(now.operational?.labels)],
  };
  const [latest] = entries;
  if (!latest) {
    return page(heading, h("div", { class: "card" }, empty(t("It has never admitted a graph"))));
  }
  const shown = settings.run ?? latest.runId;
  /** @type {AdmittedGraph} */
  const { spec, bounds, generation, diff } = await get(path`clusters/${name}/runs/${shown}`);
  const current =
    now.currentRunId && h("a", { href: href(["clusters", name]) }, t("Show the current run"));
  const marked = muted(
    t("Changes from generation {generation} are marked", { generation: generation - 1 }),
  );
  return page(
    heading,
    shown !== now.currentRunId &&
      notice("info", h("div", { class: "row spread" }, t("This is an earlier run."), current)),
    facts(
      [
        [t("Shown"), runName(shown)],
        [t("Generation"), number(generation)],
        [t("Executions, at most"), number(bounds.maxNodeExecutions)],
        [t("At once, at most"), number(bounds.peakConcurrency)],
      ],
      "figures card",
    ),
    card(
      { title: t("Graph"), aside: generation > 1 && marked },
      graphFigure(spec.root, generation > 1 ? diff : undefined),
    ),
    card(t("History"), changes(catalog, name).element),
  );
}

/**
 * @param {Catalog} catalog
 * @param {string} name
 */
const changes = (catalog, name) =>
  new Pager(async (after) => {
    const { entries, next } = await history(name, { after, limit: PAGE_CHANGES });
    const content = table(entries, [
      {
        label: t("Change"),
        cell: ({ method }) => h("strong", {}, METHODS[method] ?? words(method)),
      },
      {
        label: t("Run"),
        cell: ({ runId }) => rowLink(href(["clusters", name], { run: runId }), runName(runId)),
      },
      { label: t("Details"), cell: (change) => details(catalog, change) },
      { label: t("Actor"), cell: ({ actor }) => actorName(actor) },
      { label: t("Time"), cell: ({ at }) => muted(moment(at)), numeric: true },
    ]);
    return { content, next };
  }, "changes");

/**
 * @param {Catalog} catalog
 * @param {ClusterChange} change
 */
function details(catalog, { diff, params: { labels: given, ...params }, generation }) {
  if (!diff) {
    const settings = Object.entries(params).filter(([name]) => !/^if[A-Z]/.test(name));
    return [labels(given), members(catalog, undefined, Object.fromEntries(settings))];
  }
  const named = (/** @type {string[]} */ nodes) => ({
    nodes:
      nodes.length > MAX_NAMED_NODES
        ? t("{count} node|{count} nodes", { count: nodes.length })
        : listed(nodes),
  });
  const parts = [
    diff.added.length > 0 && t("Added: {nodes}.", named(diff.added)),
    diff.removed.length > 0 && t("Removed: {nodes}.", named(diff.removed)),
    diff.changed.length > 0 && t("Changed: {nodes}.", named(diff.changed)),
  ];
  return [
    t("Generation {generation}", { generation }),
    h("p", {}, muted(parts.filter(Boolean).join(" "))),
  ];
}
