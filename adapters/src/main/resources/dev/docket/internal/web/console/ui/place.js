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
  history.replaceState(history.state, "", href(path, { ...settings, ...changes }));
}

/**
 * Keeps a value with this entry of the browser's history, for Back and for a reload.
 * @param {string} name
 * @param {unknown} value
 */
export const remember = (name, value) =>
  history.replaceState({ ...history.state, [name]: value }, "");

/** @param {string} name */
export const recall = (name) => history.state?.[name];
