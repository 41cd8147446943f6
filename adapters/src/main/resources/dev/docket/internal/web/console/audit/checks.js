import { h } from "../ui/dom.js";
import { listed, moment, words } from "../ui/format.js";
import { t, translated } from "../ui/messages.js";
import { card, code, mark, muted, status } from "../ui/parts.js";
import { instanceLink } from "../work/values.js";
import { lastName, readable } from "./wording.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @typedef {[Check, ...Check[]]} Run */

/** @type {Record<string, string>} the stages whose checks a program's author writes */
const DECLARED = {
  allow: t("Permission"),
  policies: t("Policy"),
  guards: t("Guard"),
  lifecycle: t("Lifecycle"),
  rules: t("Rule"),
  evidence: t("Evidence"),
  invariants: t("Invariant"),
};

/** @type {Record<string, string>} */
const BUILT_IN = {
  action: t("Action"),
  roles: t("Roles"),
  payload: t("Input"),
  target: t("Instance"),
  references: t("References"),
  ifVersion: t("Version"),
  writes: t("Writes"),
  uniqueness: t("Uniqueness"),
  then: t("Follow-up"),
  emit: t("Events"),
  effects: t("Effects"),
  output: t("Output"),
  budget: t("Limits"),
};

/** @param {string} stage */
const stageName = (stage) => DECLARED[stage] ?? BUILT_IN[stage] ?? words(stage);

/**
 * A card for each attempt, with its checks in the order that they ran, under the command that each
 * was for.
 * @param {Catalog} catalog
 * @param {Explanation} record
 */
export function checkTrails(catalog, { attempts, checks }) {
  const rest = [...checks];
  return attempts.map(({ at, status: name, error, checkCount }, index) => {
    const own = rest.splice(0, checkCount);
    const passed = own.filter((check) => check.passed).length;
    const tally = t("{passed} of {total} passed", { passed, total: own.length });
    const heading =
      attempts.length === 1
        ? { title: t("Checks"), aside: muted(tally) }
        : {
            title: t("Checks of attempt {number}", { number: index + 1 }),
            aside: h("div", { class: "row" }, muted(moment(at), " · ", tally), status(name)),
          };
    return (own.length > 0 || attempts.length > 1) && card(heading, steps(catalog, own, error));
  });
}

/**
 * @param {Catalog} catalog
 * @param {Check[]} checks
 * @param {Problem} [error]
 */
function steps(catalog, checks, error) {
  /** @param {Check} check */
  const title = ({ stage, action }) =>
    stage === "invariants" ? t("Final state") : catalog.actionLabel(action);
  /** @param {Check} check */
  const item = (check) => checkItem(catalog, check, error);

  /** @param {Run} run */
  function step(run) {
    const { entity, id } = run[0];
    return h(
      "div",
      { class: "step" },
      h("h3", {}, title(run[0]), entity && [muted(" · "), instanceLink(catalog, entity, id)]),
      runs(run, isRoutine).map((part) =>
        isRoutine(part[0]) ? routine(part, part.map(item)) : part.map(item),
      ),
    );
  }

  const key = (/** @type {Check} */ check) =>
    [check.command, title(check), check.entity, check.id].join();
  return runs(checks, key).map(step);
}

/** @param {Check} check */
const isRoutine = ({ stage, passed }) => passed && !(stage in DECLARED);

/**
 * Splits a list wherever the key changes.
 * @param {Check[]} checks
 * @param {(check: Check) => unknown} key
 */
function runs(checks, key) {
  /** @type {Run[]} */
  const all = [];
  for (const check of checks) {
    const last = all.at(-1);
    if (last && key(last[0]) === key(check)) {
      last.push(check);
    } else {
      all.push([check]);
    }
  }
  return all;
}

/**
 * @param {Check[]} checks
 * @param {HTMLElement[]} items
 */
const routine = (checks, items) =>
  h(
    "details",
    { class: "check" },
    h(
      "summary",
      {},
      outcome(true),
      muted(t("{count} built-in check|{count} built-in checks", { count: checks.length })),
      muted(listed([...new Set(checks.map(({ stage }) => stageName(stage)))])),
    ),
    items,
  );

/**
 * @param {Catalog} catalog
 * @param {Check} check
 * @param {Problem} [error] of the check's attempt
 */
function checkItem(catalog, { stage, token, expression, passed, values }, error) {
  const name = stage in DECLARED && !["allow", "lifecycle"].includes(stage) && lastName(token);
  const kind = stageName(stage);
  const read = Object.entries(values).map(([source, value]) => [
    h("dt", {}, source),
    h("dd", {}, readable(catalog, undefined, value)),
  ]);
  const declaration = code(token);
  return h(
    "details",
    { class: passed ? "check" : "check failed", open: !passed },
    h(
      "summary",
      {},
      outcome(passed),
      h("span", {}, h("strong", {}, name || kind), name && muted(` · ${kind}`)),
      code(translated(expression)),
    ),
    h(
      "div",
      { class: "working" },
      read.length > 0 && h("dl", { class: "values" }, read),
      h(
        "p",
        {},
        !passed && error
          ? t("{declaration} gave {code}", { declaration, code: code(error.code) })
          : declaration,
      ),
    ),
  );
}

/** @param {boolean} passed */
const outcome = (passed) =>
  h(
    "span",
    { role: "img", "aria-label": passed ? t("Passed") : t("Failed") },
    mark(passed ? "good" : "bad"),
  );
