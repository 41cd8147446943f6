import { get } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { instantOf, localTime, moment } from "../ui/format.js";
import { Pager } from "../ui/pager.js";
import { code, empty, labelled, muted, page, select, status } from "../ui/parts.js";
import { amend, href } from "../ui/place.js";
import { afterPause } from "../ui/region.js";
import { rowLink, table } from "../ui/table.js";
import { targetLink } from "../work/values.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Visit } from "../ui/shell.js" */

const PAGE_RECORDS = 25;
const STATUSES = { committed: "Committed", denied: "Denied", partial: "Partial", failed: "Failed" };

/** @param {Visit} visit */
export function recordsPage({ catalog, settings }) {
  const { actions, entities } = catalog.manifest;
  /** @type {(name: string, options: [string, string][]) => HTMLSelectElement} */
  const choice = (name, options) => select([["", "Any"], ...options], settings[name]);
  const line = (/** @type {string} */ name) => h("input", { value: settings[name] });
  /** @param {string} name */
  const time = (name) =>
    h("input", { type: "datetime-local", step: 1, value: localTime(settings[name] ?? "") });
  const controls = {
    status: choice("status", Object.entries(STATUSES)),
    action: choice(
      "action",
      actions.map((each) => [each.action, `${catalog.entity(each.entity)?.label}: ${each.label}`]),
    ),
    actor: line("actor"),
    correlationId: line("correlationId"),
    entity: choice(
      "entity",
      entities.map(({ entity, label }) => [entity, label]),
    ),
    id: line("id"),
    from: time("from"),
    to: time("to"),
  };
  const criteria = () =>
    Object.fromEntries(
      Object.entries(controls).map(([name, { type, value }]) => [
        name,
        type === "datetime-local" ? instantOf(value) : value,
      ]),
    );

  const pager = new Pager(async (after) => {
    if (Boolean(controls.entity.value) !== Boolean(controls.id.value)) {
      return {
        content: empty("Name one instance", "Give both its entity and its id, or neither."),
      };
    }
    /** @type {{records: RecordSummary[], next: string | null}} */
    const { records, next } = await get("audit/records", {
      ...criteria(),
      after,
      limit: PAGE_RECORDS,
    });
    const content = records.length > 0 ? recordTable(catalog, records) : empty("No records match");
    return { content, next };
  });
  const search = afterPause(() => {
    if (pager.element.isConnected) {
      amend(criteria());
      pager.restart();
    }
  });

  return page(
    { title: "Records", above: "Audit", below: "Every request and its outcome, newest first." },
    h(
      "div",
      { class: "card" },
      h(
        "div",
        { class: "criteria", role: "search", oninput: search },
        labelled("Outcome", controls.status),
        labelled("Action", controls.action),
        labelled("Actor", controls.actor),
        labelled("Correlation id", controls.correlationId),
        labelled("Entity", controls.entity),
        labelled("Instance id", controls.id),
        labelled("From", controls.from),
        labelled("Until", controls.to),
      ),
      pager.element,
    ),
  );
}

/**
 * @param {Catalog} catalog
 * @param {RecordSummary[]} records
 */
const recordTable = (catalog, records) =>
  table(records, [
    { label: "Request", cell: (record) => recordLink(catalog, record) },
    {
      label: "On",
      cell: ({ commands: [first] }) => first && targetLink(catalog, first.action, first.id),
    },
    { label: "Actor", cell: ({ actor }) => h("bdi", {}, actor) },
    {
      label: "Outcome",
      cell: (record) => [
        status(record.status),
        " ",
        record.code && code(record.code),
        record.dryRun && muted(` · only asked (${record.dryRun.kind}), #${record.dryRun.refusals}`),
      ],
    },
    { label: "Time", cell: ({ at }) => muted(moment(at)), numeric: true },
  ]);

/**
 * @param {Catalog} catalog
 * @param {RecordSummary} record
 */
export const recordLink = (catalog, { recordId, commands, commandCount }) =>
  rowLink(href(["records", recordId]), [
    catalog.actionLabel(commands[0]?.action ?? ""),
    commandCount > 1 && ` and ${commandCount - 1} more`,
  ]);
