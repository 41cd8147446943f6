import { download, problemOf } from "../protocol/http.js";
import { h } from "./dom.js";
import { toast } from "./toast.js";

/**
 * The bytes are saved and never shown: an upload must not run as a page of this origin.
 * @param {string} route
 * @param {string} name
 */
export async function save(route, name) {
  try {
    const content = await download(route);
    const url = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
    h("a", { href: url, download: name }).click();
    URL.revokeObjectURL(url);
  } catch (failure) {
    toast("bad", problemOf(failure).message);
  }
}
