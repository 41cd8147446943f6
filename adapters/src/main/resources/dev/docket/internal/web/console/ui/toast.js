import { fill, h } from "./dom.js";
import { t } from "./messages.js";
import { iconButton, mark } from "./parts.js";

/** @import { Children } from "./dom.js" */
/** @import { Tone } from "./parts.js" */

const SHOWN_MS = 12_000;

export const toasts = h("div", { class: "toasts", role: "status" });

/**
 * Shows how a request ended. It stays while it has the pointer or the focus.
 * @param {Tone} tone
 * @param {Children} content
 */
export function toast(tone, ...content) {
  /** @type {() => void} */
  const close = () => shown.remove();
  const shown = h(
    "div",
    { class: "toast" },
    mark(tone),
    h("div", {}, content),
    iconButton("bad", t("Dismiss"), close),
  );
  fill(toasts, shown);
  setTimeout(() => shown.matches(":hover, :focus-within") || close(), SHOWN_MS);
}
