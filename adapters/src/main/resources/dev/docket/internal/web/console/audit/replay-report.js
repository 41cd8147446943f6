import { h } from "../ui/dom.js";
import { moment, plain, words } from "../ui/format.js";
import { t, translated } from "../ui/messages.js";
import { number } from "../ui/numbers.js";
import { Pager } from "../ui/pager.js";
import { card, code, facts, muted, notice, padded, status } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { rowLink, table } from "../ui/table.js";
import { instanceLink } from "../work/values.js";
import { actorName, isObject, members, tokenLabel } from "./wording.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/** @type {Record<string, string>} */
const ASPECTS = {
  outcome: t("Outcome"),
  changes: t("Changes"),
  results: t("Output"),
  events: t("Events"),
  effects: t("Effects"),
  evidence: t("Evidence"),
  journal: t("Wording"),
};

/**
 * @param {Catalog} catalog
 * @param {ReplayReport} report
 * @param {Divergence[]} [inherited] those that the program in force causes too
 */
export function replayReport(catalog, report, inherited = []) {
  const { diverged, divergedCount, admissions } = report;
  const own = diverged.filter((each) => !inherited.includes(each));
  const different = divergedCount - inherited.length;
  const rules = report.rules
    .map(({ rule, count }) => ({
      rule,
      count: count - inherited.filter((each) => each.rule === rule).length,
    }))
    .filter(({ count }) => count > 0);
  const admitted = admissions?.diverged ?? [];
  return [
    verdict(report.replayed, different + admitted.length, inherited.length),
    diverged.length < divergedCount &&
      notice(
        "info",
        t(
          "Only the oldest {count} are listed and traced to their cause. Start later to see the rest.",
          { count: diverged.length },
        ),
      ),
    facts(
      [
        [t("Replayed"), number(report.replayed)],
        [t("Identical"), number(report.identical)],
        [t("Different"), number(different)],
        [t("Already different"), inherited.length > 0 && number(inherited.length)],
        [t("Erased"), report.erased > 0 && number(report.erased)],
        [t("Skipped"), number(report.skipped)],
        [
          t("Admissions identical"),
          admissions &&
            t("{count} of {total}", { count: admissions.identical, total: admissions.replayed }),
        ],
      ],
      "figures card",
    ),
    rules.length > 0 &&
      card(
        t("What is responsible"),
        table(rules, [
          { label: t("Check or action"), cell: ({ rule }) => tokenLabel(catalog, rule) },
          { label: t("Records"), cell: ({ count }) => number(count), numeric: true },
        ]),
      ),
    own.length > 0 && card(t("Records that differ"), divergences(catalog, own)),
    inherited.length > 0 &&
      card(
        t("Records that already differ"),
        padded(
          muted(t("An earlier program decided these. The one in force agrees with the proposal.")),
        ),
        divergences(catalog, inherited),
      ),
    admitted.length > 0 &&
      card(
        t("Admissions that differ"),
        table(admitted, [
          { label: t("Stream"), cell: ({ stream }) => code(stream) },
          { label: t("Reason"), cell: ({ reason }) => reason },
          { label: t("Position"), cell: ({ position }) => position, numeric: true },
        ]),
      ),
  ];
}

/**
 * @param {number} replayed
 * @param {number} count of those that would differ
 * @param {number} inherited
 */
function verdict(replayed, count, inherited) {
  if (count > 0) {
    const text = t("{count} record would differ.|{count} records would differ.", { count });
    return notice("warn", h("strong", {}, text));
  }
  if (replayed === 0) {
    return notice("info", h("strong", {}, t("There is no record to decide again.")));
  }
  const text =
    inherited > 0
      ? t("The proposal makes no record differ.")
      : t("Every record comes out the same.");
  return notice("good", h("strong", {}, text));
}

/**
 * @param {Catalog} catalog
 * @param {Divergence[]} all
 */
const divergences = (catalog, all) =>
  Pager.over(all, (some) =>
    table(some, [
      {
        label: t("Request"),
        cell: ({ recordId, action, actor, at }) => [
          rowLink(href(["records", recordId]), catalog.actionLabel(action)),
          h("p", {}, muted(actorName(actor), ` · ${moment(at)}`)),
        ],
      },
      { label: t("Differs in"), cell: ({ aspect }) => ASPECTS[aspect] ?? words(aspect) },
      { label: t("Was"), cell: ({ was, now }) => side(catalog, was, now) },
      { label: t("Would be"), cell: ({ was, now }) => side(catalog, now, was) },
    ]),
  ).element;

/**
 * @param {Catalog} catalog
 * @param {ReplaySide} own
 * @param {ReplaySide} other
 */
function side(catalog, { status: name, message, detail }, other) {
  const outcome = [status(name), " ", message && translated(message)];
  if (!isObject(detail)) {
    return outcome;
  }
  const { entity, id, name: item, ...values } = detail;
  const subject =
    typeof entity === "string"
      ? instanceLink(catalog, entity, plain(id))
      : item && words(plain(item));
  const fields = typeof entity === "string" ? catalog.entity(entity)?.fields : undefined;
  const differing = Object.fromEntries(differences(values, other.detail));
  return [outcome, subject && h("p", {}, subject), members(catalog, fields, differing)];
}

/**
 * The members, at any depth, that the other side lacks or has otherwise.
 * @param {JsonObject} own
 * @param {Json | undefined} other
 * @returns {[string, Json | undefined][]}
 */
const differences = (own, other) =>
  Object.entries(own).flatMap(([name, value]) => {
    const theirs = isObject(other) ? other[name] : undefined;
    if (isObject(value)) {
      return differences(value, theirs);
    }
    return JSON.stringify(value) === JSON.stringify(theirs) ? [] : [[name, value]];
  });
