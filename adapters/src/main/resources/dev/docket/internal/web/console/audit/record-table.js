import { moment, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { muted, status } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { rowLink, table } from "../ui/table.js";
import { targetLink } from "../work/values.js";
import { evidenceButtons } from "./evidence.js";
import { actorName } from "./wording.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Column } from "../ui/table.js" */

/**
 * @param {Catalog} catalog
 * @param {Pick<RecordSummary, "commands" | "commandCount">} record
 */
export function requestName(catalog, { commands, commandCount }) {
  const action = catalog.actionLabel(commands[0]?.action ?? "");
  return commandCount > 1
    ? t("{action} and {count} more", { action, count: commandCount - 1 })
    : action;
}

/**
 * @template {RecordSummary} Item
 * @param {Catalog} catalog
 * @param {Item[]} records
 * @param {Column<Item>[]} [further] columns, which follow the first
 */
export function recordTable(catalog, records, further = []) {
  /** @type {(Column<Item> | false)[]} */
  const columns = [
    {
      label: t("Request"),
      cell: (record) => rowLink(href(["records", record.recordId]), requestName(catalog, record)),
    },
    ...further,
    {
      label: t("On"),
      cell: ({ commands: [first] }) => first && targetLink(catalog, first.action, first.id),
    },
    catalog.auditor && { label: t("Actor"), cell: ({ actor }) => actorName(actor) },
    {
      label: t("Outcome"),
      cell: (record) => [
        status(record.status),
        " ",
        record.code && words(record.code),
        record.dryRun && muted(" · ", t("only asked about")),
      ],
    },
    records.some(({ evidence }) => evidence) && { label: t("Evidence"), cell: evidenceButtons },
    { label: t("Time"), cell: ({ at }) => muted(moment(at)), numeric: true },
  ];
  return table(
    records,
    columns.filter((column) => column !== false),
  );
}
