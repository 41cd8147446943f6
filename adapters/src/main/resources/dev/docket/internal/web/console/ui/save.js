import { download, problemOf } from "../protocol/http.js";
import { h } from "./dom.js";
import { toast } from "./toast.js";

/**
 * @param {string} route
 * @param {string} name
 */
export async function save(route, name) {
  try {
    saveContent([await download(route)], name);
  } catch (failure) {
    toast("bad", problemOf(failure).message);
  }
}

/**
 * The bytes are saved and never opened: an upload must not run as a page of this origin.
 * @param {BlobPart[]} parts
 * @param {string} name
 */
export function saveContent(parts, name) {
  const url = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  h("a", { href: url, download: name }).click();
  URL.revokeObjectURL(url);
}
