// The small pieces that every page is made of.

import { diagnosticList, headline } from "./diagnostics.js";
import { h, newId } from "./dom.js";
import { words } from "./format.js";
import { icon } from "./icons.js";
import { t } from "./messages.js";

/** @import { Child, Children } from "./dom.js" */
/** @typedef {"good" | "bad" | "warn" | "info"} Tone */

/** @param {string} [program] */
export const brand = (program) =>
  h(
    "div",
    { class: "brand" },
    h("img", { src: "icon.svg", alt: "" }),
    h("strong", {}, "Docket"),
    program && h("span", {}, words(program)),
  );

/**
 * @param {{title: string, above?: Child, beside?: Child, below?: Child, actions?: Child}} heading
 * @param {Children} content
 */
export const page = ({ title, above, beside, below, actions }, ...content) => [
  h(
    "div",
    { class: "heading" },
    h(
      "div",
      {},
      above && h("p", { class: "above" }, above),
      h("div", { class: "row" }, h("h1", { tabindex: -1, "data-keep": "title" }, title), beside),
      below && h("p", { class: "below" }, below),
    ),
    actions && h("div", { class: "row" }, actions),
  ),
  content,
];

/**
 * @param {string | {title: string, aside: Child}} heading
 * @param {Children} content
 */
export function card(heading, ...content) {
  const { title, aside } = typeof heading === "string" ? { title: heading, aside: null } : heading;
  return h(
    "section",
    { class: "card", "aria-label": title },
    h("div", { class: "card-heading" }, h("h2", {}, title), aside),
    content,
  );
}

/** @param {Children} content */
export const padded = (...content) => h("div", { class: "padded stack" }, content);

/**
 * The second click of a double click is ignored: it may land on a button that the first revealed.
 * @param {Child} label
 * @param {() => unknown} act
 * @param {string} [look]
 */
export const button = (label, act, look = "") =>
  h(
    "button",
    {
      type: "button",
      class: `button ${look}`,
      onclick: (/** @type {MouseEvent} */ event) => event.detail > 1 || act(),
    },
    label,
  );

/**
 * @param {string} name
 * @param {string} label
 * @param {() => unknown} act
 */
export const iconButton = (name, label, act) =>
  h(
    "button",
    { type: "button", class: "button plain", "aria-label": label, title: label, onclick: act },
    icon(name),
  );

/**
 * @param {[value: string, label: string][]} options
 * @param {string} [chosen]
 */
export const select = (options, chosen) =>
  h(
    "select",
    {},
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [help]
 */
export function labelled(label, control, help) {
  control.id = newId();
  if (help) {
    control.setAttribute("aria-describedby", `${control.id}-help`);
  }
  return h(
    "div",
    { class: "field" },
    h("label", { for: control.id }, label),
    control,
    help && h("p", { class: "help", id: `${control.id}-help` }, help),
  );
}

/** @param {{label: string, to: string, current: boolean}[]} links */
export const tabs = (links) =>
  h(
    "div",
    { class: "tabs" },
    links.map(({ label, to, current }) =>
      h("a", { href: to, "aria-current": current && "true" }, label),
    ),
  );

/**
 * @param {Child} text
 * @param {Tone | ""} [tone]
 */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/** @type {Record<string, [string, Tone?]>} Docket's own statuses. A program's states mean nothing to it. */
const STATUSES = {
  committed: [t("Committed"), "good"],
  delivered: [t("Delivered"), "good"],
  done: [t("Done"), "good"],
  identical: [t("Identical"), "good"],
  running: [t("Running"), "info"],
  pending: [t("Pending"), "info"],
  partial: [t("Partial"), "warn"],
  diverged: [t("Diverged"), "warn"],
  interrupted: [t("Interrupted"), "warn"],
  suspended: [t("Suspended"), "warn"],
  denied: [t("Denied"), "bad"],
  refused: [t("Refused"), "bad"],
  failed: [t("Failed"), "bad"],
  cancelled: [t("Cancelled")],
  empty: [t("Empty")],
  erased: [t("Erased")],
  finished: [t("Finished")],
  skipped: [t("Skipped")],
  unknown: [t("Unknown")],
};

/** @param {string} name */
export const statusLabel = (name) => STATUSES[name]?.[0] ?? words(name);

/** @param {string} name */
export const status = (name) => badge(statusLabel(name), STATUSES[name]?.[1]);

/**
 * @param {Tone} tone
 * @param {Children} content
 */
export const notice = (tone, ...content) =>
  h("div", { class: `notice ${tone}` }, mark(tone), h("div", {}, content));

/** @param {Tone} tone */
export const mark = (tone) => h("span", { class: `mark ${tone}` }, icon(tone));

/**
 * @param {Problem} problem
 * @param {Children} offers
 */
export const problemNotice = (problem, ...offers) =>
  notice(
    "bad",
    h("p", {}, h("strong", {}, headline(problem))),
    diagnosticList(problem.details?.diagnostics),
    problem.code === "INTERNAL_ERROR" &&
      problem.metadata?.errorId &&
      h(
        "p",
        {},
        t("The server's log has the cause under {id}.", { id: code(problem.metadata.errorId) }),
      ),
    h("div", { class: "row" }, offers),
  );

/**
 * @param {string} title
 * @param {string} [advice]
 */
export const empty = (title, advice) =>
  h("div", { class: "empty" }, h("strong", {}, title), advice && h("p", {}, advice));

/** @param {Child} text */
export const code = (text) => h("code", {}, text);

/** @param {Children} text */
export const muted = (...text) => h("span", { class: "muted" }, text);

/**
 * Pairs without a value are left out.
 * @param {[string, Child][]} pairs
 * @param {string} [look]
 */
export const facts = (pairs, look = "") =>
  h(
    "dl",
    { class: `facts ${look}` },
    pairs.map(
      ([name, value]) =>
        value != null && value !== false && h("div", {}, h("dt", {}, name), h("dd", {}, value)),
    ),
  );
