import { h } from "../ui/dom.js";
import { counted, plain, words } from "../ui/format.js";
import { card, code, mark, muted } from "../ui/parts.js";
import { instanceLink } from "../work/values.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @typedef {[Check, ...Check[]]} Run */

/** @type {Record<string, string>} the stages whose checks a program's author writes */
const DECLARED = {
  allow: "Permission",
  policies: "Policy",
  guards: "Guard",
  lifecycle: "Lifecycle",
  rules: "Rule",
  evidence: "Evidence",
  invariants: "Invariant",
};

/**
 * The checks in the order that they ran, under the command that each was for.
 * @param {Catalog} catalog
 * @param {Check[]} checks
 * @param {Problem} [error]
 */
export function checkTrail(catalog, checks, error) {
  const failed = checks.filter(({ passed }) => !passed).length;
  const tally = `${checks.length - failed} passed${failed > 0 ? `, ${failed} failed` : ""}`;
  /** @param {Check} check */
  const title = ({ stage, action }) =>
    stage === "invariants" ? "Final state" : catalog.actionLabel(action);

  /** @param {Run} run */
  function step(run) {
    const { entity, id } = run[0];
    return h(
      "div",
      { class: "step" },
      h("h3", {}, title(run[0]), entity && [muted(" · "), instanceLink(catalog, entity, id)]),
      runs(run, isRoutine).map((part) =>
        isRoutine(part[0]) ? routine(part) : part.map((check) => checkItem(check, error)),
      ),
    );
  }

  return card(
    { title: "Checks", aside: muted(tally) },
    runs(checks, (check) => [check.command, title(check), check.entity, check.id].join()).map(step),
  );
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

/** @param {Check[]} checks */
function routine(checks) {
  const stages = [...new Set(checks.map(({ stage }) => words(stage).toLowerCase()))];
  return h(
    "details",
    { class: "check" },
    h(
      "summary",
      {},
      outcome(true),
      muted(counted(checks.length, "built-in check")),
      muted(stages.join(", ")),
    ),
    checks.map((check) => checkItem(check)),
  );
}

/**
 * @param {Check} check
 * @param {Problem} [error]
 */
function checkItem({ stage, token, expression, passed, values }, error) {
  const named = stage in DECLARED && !["allow", "lifecycle"].includes(stage);
  const name = named && words(token.split(".").at(-1) ?? "");
  const kind = DECLARED[stage] ?? words(stage);
  return h(
    "details",
    { class: passed ? "check" : "check failed", open: !passed },
    h(
      "summary",
      {},
      outcome(passed),
      h("span", {}, h("strong", {}, name || kind), name && muted(` ${kind.toLowerCase()}`)),
      code(expression),
    ),
    h(
      "div",
      { class: "working" },
      valueList(values),
      h("p", {}, code(token), !passed && error && [" gave ", code(error.code)]),
    ),
  );
}

/** @param {boolean} passed */
const outcome = (passed) =>
  h(
    "span",
    { role: "img", "aria-label": passed ? "Passed" : "Failed" },
    mark(passed ? "good" : "bad"),
  );

/** @param {JsonObject} values */
export const valueList = (values) =>
  Object.keys(values).length > 0 &&
  h(
    "dl",
    { class: "values" },
    Object.entries(values).map(([name, value]) => [
      h("dt", {}, name),
      h("dd", {}, h("bdi", {}, plain(value))),
    ]),
  );
