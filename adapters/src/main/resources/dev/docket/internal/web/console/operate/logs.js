import { get } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { number } from "../ui/numbers.js";
import { badge, button, card, empty, muted, page } from "../ui/parts.js";
import { Region } from "../ui/region.js";
import { table } from "../ui/table.js";
import { absent } from "../work/values.js";
import { Tenants } from "./tenants.js";

/** @import { Visit } from "../ui/shell.js" */

/** @param {Visit} visit */
export function logsPage(visit) {
  const heading = { title: t("Logs and tenants"), above: t("Operate") };
  if (!visit.catalog.admin) {
    return page(heading, h("div", { class: "card" }, empty(t("This is for administrators"))));
  }
  const [logs, nodes] = [new Region(), new Region()];
  const tenants = new Tenants(visit, refresh);

  // Each part loads by itself: a log that is down must not hide which one it is.
  function refresh() {
    logs.show(async () => logTable(await logStates()));
    nodes.show(async () => nodeTable((await get("admin/nodes")).nodes));
    tenants.load(logStates);
  }

  refresh();
  return page(
    {
      ...heading,
      below: t("Each tenant lives in one log, and each log has one node that writes it."),
      actions: button(t("Refresh"), refresh),
    },
    card(t("Logs"), logs.element),
    card(t("Nodes"), nodes.element),
    tenants.cards,
  );
}

/** @returns {Promise<[string, Health][]>} */
async function logStates() {
  /** @type {Health} */
  const health = await get("health");
  return Object.entries(health.logs ?? { main: health });
}

/** @param {[string, Health][]} logs */
const logTable = (logs) =>
  table(logs, [
    { label: t("Log"), cell: ([name]) => h("strong", {}, name) },
    {
      label: t("State"),
      cell: ([, { ok, store }]) =>
        ok
          ? badge(t("Working"), "good")
          : badge(store ? t("Cannot commit") : t("Does not answer"), "bad"),
    },
  ]);

/** @param {NodeEntry[]} nodes */
const nodeTable = (nodes) =>
  nodes.length === 0
    ? empty(t("This is the only node"), t("Only PostgreSQL can be shared with others."))
    : table(nodes, [
        {
          label: t("Address"),
          cell: ({ address, self }) => [address ?? absent(), " ", self && muted(t("(this node)"))],
        },
        { label: t("Log"), cell: ({ log }) => log },
        {
          label: t("Role"),
          cell: ({ writer }) => (writer ? badge(t("Writer"), "info") : badge(t("Follower"))),
        },
        { label: t("Newest format"), cell: ({ format }) => number(format), numeric: true },
      ]);
