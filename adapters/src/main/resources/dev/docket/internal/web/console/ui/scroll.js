import { recall, remember } from "./place.js";

history.scrollRestoration = "manual";

/**
 * Returns to where the page was scrolled, once all its parts have loaded, and then keeps track.
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export function keepScroll(page, signal) {
  const loading = new MutationObserver(restore);
  loading.observe(page, { subtree: true, attributeFilter: ["aria-busy"] });
  signal.addEventListener("abort", () => loading.disconnect());
  restore();

  function restore() {
    if (!page.querySelector("[aria-busy=true]")) {
      loading.disconnect();
      scrollTo(0, scrollY || (recall("scroll") ?? 0));
      for (const type of ["scrollend", "click"]) {
        addEventListener(type, () => remember("scroll", scrollY), { signal, capture: true });
      }
    }
  }
}
