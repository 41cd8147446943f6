import { graphFigure } from "../drawing/graph.js";
import { get, path } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { moment, plain, words } from "../ui/format.js";
import { Pager } from "../ui/pager.js";
import { badge, card, code, empty, facts, muted, page, status } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { rowLink, table } from "../ui/table.js";
import { absent } from "../work/values.js";

/** @import { Visit } from "../ui/shell.js" */

/** History comes oldest first, so its end is reached a page at a time. */
const HISTORY_PAGE = 100;
const MAX_HISTORY_PAGES = 10;

export function clustersPage() {
  const pager = new Pager(async (after) => {
    /** @type {{clusters: {name: string, status: ClusterStatus}[], next?: string}} */
    const { clusters, next } = await get("clusters", { after });
    const rows = clusters.map((cluster) => ({ name: cluster.name, ...cluster.status }));
    const list = table(rows, [
      {
        label: "Cluster",
        cell: ({ name }) => rowLink(href(["clusters", name]), h("bdi", {}, name)),
      },
      { label: "Phase", cell: phase },
      { label: "Run", cell: (row) => row.currentRunId ?? absent() },
      { label: "Labels", cell: labels },
      { label: "Generation", cell: (row) => row.observedGeneration ?? absent(), numeric: true },
    ]);
    const none = empty("No clusters yet", "A cluster appears here once it has admitted a graph.");
    return { content: clusters.length > 0 ? list : none, next };
  });
  return page(
    { title: "Clusters", above: "Operate", below: "Each holds one verified graph at a time." },
    h("div", { class: "card" }, pager.element),
  );
}

/** @param {ClusterStatus} state */
const phase = (state) =>
  status(state.operational?.dispatchState === "suspended" ? "suspended" : state.phase);

/** @param {ClusterStatus} state */
const labels = ({ operational }) =>
  Object.entries(operational?.labels ?? {}).map(([name, value]) => [
    badge(`${name}: ${value}`),
    " ",
  ]);

/** @param {Visit} visit */
export async function clusterPage({ names: [name = ""], settings: { run, after } }) {
  const { entries, next } = await history(name, after);
  const heading = { title: name, above: h("a", { href: href(["clusters"]) }, "Clusters") };
  const shown = run ?? entries.at(-1)?.runId;
  if (!shown) {
    return page(heading, h("div", { class: "card" }, empty("It has never admitted a graph")));
  }
  /** @type {AdmittedGraph} */
  const { spec, bounds, generation, runId } = await get(path`clusters/${name}/runs/${shown}`);
  const admission = entries.find((entry) => entry.runId === runId && entry.diff);
  const diff = generation > 1 ? admission?.diff : undefined;
  const later =
    next && h("a", { href: href(["clusters", name], { after: next }) }, "Later changes");
  /** @param {ClusterChange} change */
  const runLink = (change) =>
    rowLink(href(["clusters", name], { run: change.runId, after }), change.runId);

  return page(
    heading,
    facts(
      [
        ["Run shown", shown],
        ["Generation", generation],
        ["Executions, at most", bounds.maxNodeExecutions],
        ["At once, at most", bounds.peakConcurrency],
      ],
      "figures card",
    ),
    card(
      {
        title: "Graph",
        aside: diff && muted(`Changes from generation ${generation - 1} are marked`),
      },
      graphFigure(spec.root, diff),
    ),
    card(
      { title: "History", aside: later },
      table(entries.toReversed(), [
        { label: "Change", cell: ({ method }) => h("strong", {}, words(method)) },
        { label: "Run", cell: runLink },
        { label: "Details", cell: details },
        { label: "Actor", cell: ({ actor }) => h("bdi", {}, actor) },
        { label: "Time", cell: ({ at }) => muted(moment(at)), numeric: true },
      ]),
    ),
  );
}

/**
 * @param {string} name
 * @param {string | undefined} next
 */
async function history(name, next) {
  /** @type {ClusterChange[]} */
  const entries = [];
  let pages = 0;
  do {
    const answer = await get(path`clusters/${name}/history`, { after: next, limit: HISTORY_PAGE });
    entries.push(...answer.entries);
    next = answer.next;
  } while (next != null && ++pages < MAX_HISTORY_PAGES);
  return { entries, next };
}

/** @param {ClusterChange} change */
function details({ diff, params, generation }) {
  if (!diff) {
    const given = Object.entries(params).filter(([name]) => !/^if[A-Z]/.test(name));
    return code(given.map(([name, value]) => `${name}: ${plain(value)}`).join(", "));
  }
  const parts = Object.entries({ added: diff.added, removed: diff.removed, changed: diff.changed })
    .filter(([, nodes]) => nodes.length > 0)
    .map(
      ([kind, nodes]) => `${kind} ${nodes.length > 3 ? `${nodes.length} nodes` : nodes.join(", ")}`,
    );
  return [`Generation ${generation}`, parts.length > 0 && muted(` · ${parts.join("; ")}`)];
}
