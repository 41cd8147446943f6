import { reasonOf } from "../forms/refusal.js";
import { get, path } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { moment, words } from "../ui/format.js";
import { t, translated } from "../ui/messages.js";
import { card, code, facts, muted, notice, padded, page, status } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { later } from "../ui/region.js";
import { table } from "../ui/table.js";
import { instanceLink } from "../work/values.js";
import { causalChain } from "./chain.js";
import { changeOf } from "./changes.js";
import { checkTrails } from "./checks.js";
import { effectStatus, effectStory } from "./effect-story.js";
import { evidenceCard } from "./evidence.js";
import { requestName } from "./record-table.js";
import { requestCard } from "./request.js";
import { actorName, lastName, members, SYSTEM } from "./wording.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Visit } from "../ui/shell.js" */

/** @param {Visit} visit */
export async function recordPage({ catalog, names: [recordId = ""] }) {
  /** @type {Explanation} */
  const record = await get(path`actions/records/${recordId}/explain`);
  const { changes, events, effects, evidence, attempts } = record;
  return page(
    {
      title: requestName(catalog, record),
      above: catalog.auditor
        ? h("a", { href: href(["records"]) }, t("Records"))
        : h("a", { href: href(["requests"]) }, t("My requests")),
      beside: status(record.status),
      below: [actorName(record.actor), ` · ${moment(attempts[0]?.at ?? record.at)}`],
    },
    refusal(catalog, record),
    caveats(catalog, record).map((text) => text && notice("info", text)),
    record.replay === "diverged" &&
      notice(
        "warn",
        t("Deciding this again does not give what was recorded. Have the log verified."),
      ),
    requestCard(catalog, record),
    evidence.length > 0 && evidenceCard(record),
    checkTrails(catalog, record),
    changes.length > 0 && card(t("Changes"), changeTable(catalog, changes)),
    events.length > 0 && card(t("Events"), eventTable(catalog, record)),
    effects.length > 0 &&
      card(
        t("Effects"),
        effects.map((each) => effectEntry(catalog, each)),
      ),
    catalog.auditor && later(() => causalChain(catalog, recordId)),
    provenance(record),
  );
}

/**
 * The program in force may word only its own refusals.
 * @param {Catalog} catalog
 * @param {Explanation} record
 */
function refusal(catalog, { error, checks, commands, revision, status: outcome }) {
  if (!error) {
    return null;
  }
  const failed = outcome === "failed" ? undefined : checks.findLast(({ passed }) => !passed);
  const sent = commands.find(({ index }) => index === (error.details?.command ?? 0));
  const reason =
    revision === catalog.manifest.revision
      ? reasonOf(catalog, error, catalog.action(sent?.action ?? ""))
      : translated(error.message);
  return notice(
    "bad",
    failed?.id && h("p", {}, instanceLink(catalog, failed.entity, failed.id)),
    h("p", {}, h("strong", {}, reason)),
  );
}

/**
 * @param {Catalog} catalog
 * @param {Explanation} record
 */
const caveats = (catalog, { status: outcome, dryRun, attempts, replay, cancelledEffects = [] }) => [
  outcome === "failed" &&
    t("A fault ended the request. That says nothing about whether it was allowed."),
  dryRun &&
    t(
      "This was only asked about, and never sent. It was refused on values that its caller cannot read, and is refusal {number} by that check within an hour.",
      { number: dryRun.refusals },
    ),
  attempts.length > 1 &&
    t("It was resumed, and took {count} attempts.", { count: attempts.length }),
  replay === "erased" && t("Personal values of this record have been erased."),
  ...cancelledEffects.map(({ name, count }) =>
    t("It cancelled {count} effect “{name}”.|It cancelled {count} effects “{name}”.", {
      count,
      name: lastName(name),
    }),
  ),
  !catalog.auditor && t("You see the values that you sent. An auditor sees all."),
];

/** @param {Explanation} record */
function provenance({ recordId, actor, source, correlationId, causationId, ...record }) {
  const isClaim = actor !== SYSTEM || source?.startsWith("inbound:");
  const unchecked = isClaim && muted(" ", t("(not checked)"));
  return card(
    t("Provenance"),
    facts([
      [t("Record id"), code(recordId)],
      [t("Correlation id"), correlationId !== recordId && [code(correlationId), unchecked]],
      [t("Causation id"), causationId && [code(causationId), unchecked]],
      [t("Source"), source && [code(source), actor !== SYSTEM && muted(" ", t("(not checked)"))]],
      [t("Position in the log"), record.position],
      [t("Program revision"), code(record.revision.slice(0, 12))],
      [t("Decided again"), record.replay && status(record.replay)],
    ]),
  );
}

/**
 * @param {Catalog} catalog
 * @param {Explanation["changes"]} changes
 */
function changeTable(catalog, changes) {
  const rows = changes.map((change) => {
    const [label, difference] = changeOf(catalog, catalog.entity(change.entity), change);
    return { ...change, label, difference };
  });
  return table(rows, [
    { label: t("Instance"), cell: ({ entity, id }) => instanceLink(catalog, entity, id) },
    { label: t("Field"), cell: ({ label }) => label },
    { label: t("Change"), cell: ({ difference }) => difference },
  ]);
}

/**
 * An event declares no types. A member that repeats an input by name and value has that input's.
 * @param {Catalog} catalog
 * @param {Explanation} record
 */
function eventTable(catalog, { events, commands }) {
  const sent = commands.flatMap(({ action, payload }) =>
    (catalog.action(action)?.inputs ?? []).map((input) => ({ input, value: payload[input.name] })),
  );
  /** @param {JsonObject} values */
  const repeated = (values) =>
    sent
      .filter(({ input, value }) => value != null && value === values[input.name])
      .map(({ input }) => input);
  return table(events, [
    { label: t("Event"), cell: ({ name }) => h("strong", {}, words(name)) },
    {
      label: t("Values"),
      cell: ({ payload }) => payload && members(catalog, repeated(payload), payload),
    },
  ]);
}

/**
 * @param {Catalog} catalog
 * @param {EffectStory} effect
 */
const effectEntry = (catalog, effect) =>
  padded(
    h("div", { class: "row" }, h("h3", {}, words(effect.name)), effectStatus(effect)),
    effectStory(effect, catalog.auditor),
  );
