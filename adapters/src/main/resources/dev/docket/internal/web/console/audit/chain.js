import { get, path } from "../protocol/http.js";
import { t } from "../ui/messages.js";
import { badge, card, muted, padded } from "../ui/parts.js";
import { recordTable } from "./record-table.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @typedef {{depth: number, claimed: boolean}} Relation */

/**
 * The records that led to one, and those that followed from it, if there are any.
 * @param {Catalog} catalog
 * @param {string} recordId
 */
export async function causalChain(catalog, recordId) {
  /** @type {{links: (Relation & {record: RecordSummary})[], complete: boolean}} */
  const { links, complete } = await get(path`audit/records/${recordId}/chain`);
  const records = links.map(({ depth, claimed, record }) => ({ ...record, depth, claimed }));
  const aside = !complete && muted(t("Only the nearest are shown"));
  return (
    links.length > 1 &&
    card(
      { title: t("Causes and consequences"), aside },
      links.some(({ claimed }) => claimed) &&
        padded(muted(t("A claimed link rests on a caller's word. Docket has not checked it."))),
      recordTable(catalog, records, [{ label: t("Relation"), cell: relation }]),
    )
  );
}

/** @param {Relation} relation */
function relation({ depth, claimed }) {
  if (claimed) {
    return badge(depth < 0 ? t("Claimed cause") : t("Claimed consequence"), "warn");
  }
  return depth < 0 ? t("Cause") : depth > 0 ? t("Consequence") : t("This record");
}
