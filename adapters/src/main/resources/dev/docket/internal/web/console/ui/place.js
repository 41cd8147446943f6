// The page and its settings live in the URL's fragment, so that any view can be linked to.

import { queryString } from "../protocol/http.js";

/** @import { Parameters } from "../protocol/http.js" */
/** @typedef {{path: string[], settings: Record<string, string | undefined>}} Place */

/**
 * @param {string[]} path
 * @param {Parameters} [settings]
 */
export const href = (path, settings = {}) =>
  `#/${path.map(encodeURIComponent).join("/")}${queryString(settings)}`;

/** @returns {Place} */
export function here() {
  const [path = "", settings] = location.hash.slice(2).split("?");
  try {
    return {
      path: path.split("/").filter(Boolean).map(decodeURIComponent),
      settings: Object.fromEntries(new URLSearchParams(settings)),
    };
  } catch {
    return { path: [path], settings: {} };
  }
}

/**
 * Changes some settings of the present place, and leaves the page as it is.
 * @param {Parameters} changes
 */
export function amend(changes) {
  const { path, settings } = here();
  history.replaceState(null, "", href(path, { ...settings, ...changes }));
}
