import { get, path } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { moment } from "../ui/format.js";
import { card, muted, status } from "../ui/parts.js";
import { table } from "../ui/table.js";
import { recordLink } from "./records.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/**
 * The records that led to one, and those that followed from it, if there are any.
 * @param {Catalog} catalog
 * @param {string} recordId
 */
export async function causalChain(catalog, recordId) {
  /** @type {{links: {depth: number, record: RecordSummary}[], complete: boolean}} */
  const { links, complete } = await get(path`audit/records/${recordId}/chain`);
  /** @param {number} depth */
  const relation = (depth) => (depth < 0 ? "Cause" : depth > 0 ? "Consequence" : "This record");
  return (
    links.length > 1 &&
    card(
      { title: "Causes and consequences", aside: !complete && muted("Only the nearest are shown") },
      table(links, [
        { label: "Request", cell: ({ record }) => recordLink(catalog, record) },
        { label: "Relation", cell: ({ depth }) => relation(depth) },
        { label: "Actor", cell: ({ record }) => h("bdi", {}, record.actor) },
        { label: "Outcome", cell: ({ record }) => status(record.status) },
        { label: "Time", cell: ({ record }) => muted(moment(record.at)), numeric: true },
      ]),
    )
  );
}
