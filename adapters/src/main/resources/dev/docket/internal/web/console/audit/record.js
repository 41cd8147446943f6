import { get, path } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { moment, size, words } from "../ui/format.js";
import { button, card, code, facts, muted, notice, padded, page, status } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { later } from "../ui/region.js";
import { save } from "../ui/save.js";
import { table } from "../ui/table.js";
import { instanceLink } from "../work/values.js";
import { causalChain } from "./chain.js";
import { changeOf } from "./changes.js";
import { checkTrail, valueList } from "./checks.js";
import { effectStory } from "./effect-story.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Visit } from "../ui/shell.js" */

/** @param {Visit} visit */
export async function recordPage({ catalog, names: [recordId = ""] }) {
  /** @type {Explanation} */
  const record = await get(path`actions/records/${recordId}/explain`);
  const { checks, changes, events, effects, evidence } = record;
  return page(
    {
      title: checks[0] ? catalog.actionLabel(checks[0].action) : "Request",
      above: catalog.auditor ? h("a", { href: href(["records"]) }, "Records") : "Record",
      beside: status(record.status),
      below: [h("bdi", {}, record.actor), ` · ${moment(record.at)}`],
    },
    h("p", { class: "summary" }, record.summary),
    !catalog.auditor && notice("info", "You see the values that you sent. An auditor sees all."),
    checks.length > 0 && checkTrail(catalog, checks, record.error),
    changes.length > 0 && card("Changes", changeTable(catalog, changes)),
    events.length > 0 &&
      card(
        "Events",
        table(events, [
          { label: "Event", cell: ({ name }) => h("strong", {}, name) },
          { label: "Payload", cell: ({ payload }) => payload && valueList(payload) },
        ]),
      ),
    effects.length > 0 &&
      card(
        "Effects",
        effects.map((each) => effectEntry(catalog, each)),
      ),
    evidence.length > 0 && card("Evidence", evidenceTable(recordId, evidence)),
    catalog.auditor && later(() => causalChain(catalog, recordId)),
    card("Provenance", provenance(record)),
  );
}

/** @param {Explanation} record */
const provenance = (record) =>
  facts([
    ["Record", code(record.recordId)],
    ["Correlation", code(record.correlationId)],
    ["Source", record.source],
    ["Position in the log", record.position],
    ["Program revision", code(record.revision.slice(0, 12))],
    ["Decided again", record.replay && status(record.replay)],
  ]);

/**
 * @param {Catalog} catalog
 * @param {Explanation["changes"]} changes
 */
function changeTable(catalog, changes) {
  const rows = changes.map((change) => ({
    ...change,
    ...changeOf(catalog.entity(change.entity), change),
  }));
  return table(rows, [
    { label: "Instance", cell: ({ entity, id }) => instanceLink(catalog, entity, id) },
    { label: "Field", cell: ({ label }) => label },
    { label: "Change", cell: ({ difference }) => difference },
  ]);
}

/**
 * @param {Catalog} catalog
 * @param {EffectStory} effect
 */
const effectEntry = (catalog, effect) =>
  padded(
    h("div", { class: "row" }, h("h3", {}, words(effect.name)), status(effect.status)),
    effectStory(effect, catalog.auditor),
  );

/**
 * @param {string} recordId
 * @param {Explanation["evidence"]} evidence
 */
const evidenceTable = (recordId, evidence) =>
  table(evidence, [
    { label: "Document", cell: ({ name }) => h("strong", {}, words(name)) },
    { label: "Type", cell: ({ mediaType, bytes }) => [mediaType, muted(` · ${size(bytes)}`)] },
    { label: "SHA-256", cell: ({ sha256 }) => code(sha256) },
    {
      label: "File",
      cell: (each) => button("Download", () => saveDocument(recordId, each), "small"),
    },
  ]);

/**
 * @param {string} recordId
 * @param {Explanation["evidence"][number]} evidence
 */
function saveDocument(recordId, { name, sha256, mediaType }) {
  const extension = /^\w+\/(pdf|png|jpeg|csv|json)$/.exec(mediaType)?.[1] ?? "bin";
  return save(path`actions/records/${recordId}/evidence/${sha256}`, `${name}.${extension}`);
}
