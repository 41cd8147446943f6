import { fill, h } from "./dom.js";
import { t } from "./messages.js";
import { badge } from "./parts.js";

/** Says whether a page still follows other users' changes. */
export function connectionStatus() {
  const element = h("span", { role: "status" });
  /** @param {boolean} is */
  function connected(is) {
    const state = is ? badge(t("Live"), "good") : badge(t("Reconnecting…"), "warn");
    if (state.textContent !== element.textContent) {
      fill(element, state);
    }
  }
  return { element, connected };
}
