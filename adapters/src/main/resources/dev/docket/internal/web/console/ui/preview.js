// A file is never shown under the type that its uploader claimed, so none can run as a page.

import { download } from "../protocol/http.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { size } from "./format.js";
import { t } from "./messages.js";
import { button } from "./parts.js";
import { later } from "./region.js";
import { save } from "./save.js";

const MAX_BYTES = 25_000_000;
const MAX_TEXT_BYTES = 100_000;

/** @typedef {(content: Blob, name: string, dialog: HTMLElement) => Promise<HTMLElement>} Viewer */

/** @type {Viewer} */
async function image(content, name) {
  const bitmap = await createImageBitmap(content).catch(() => {
    throw new Error(t("This file is not an image that the browser can show."));
  });
  const { width, height } = bitmap;
  const canvas = h("canvas", { width, height, role: "img", "aria-label": name });
  canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
  return canvas;
}

/** @type {Viewer} */
async function pdf(content, name, dialog) {
  const src = URL.createObjectURL(new Blob([content], { type: "application/pdf" }));
  dialog.addEventListener("close", () => URL.revokeObjectURL(src));
  return h("iframe", { src, title: name });
}

/** @type {Viewer} */
async function text(content) {
  const start = await content.slice(0, MAX_TEXT_BYTES).text();
  return h("pre", { tabindex: 0 }, start, content.size > MAX_TEXT_BYTES && "…");
}

/** @type {[RegExp, Viewer][]} */
const VIEWERS = [
  [/^image\/(png|jpeg|gif|webp|avif)\b/, image],
  [/^application\/pdf\b/, pdf],
  [/^(text\/(plain|csv|markdown)|application\/json)\b/, text],
];

/**
 * Shows a file, or saves it if it is too large or of another kind.
 * @param {{route: string, name: string, mediaType: string, bytes: number}} file
 */
export function previewFile({ route, name, mediaType, bytes }) {
  const viewer = VIEWERS.find(([types]) => types.test(mediaType))?.[1];
  if (!viewer || bytes > MAX_BYTES) {
    save(route, name);
    return;
  }
  /** @type {HTMLElement} */
  const dialog = openDialog({ title: name, below: size(bytes) }, [
    h(
      "div",
      { class: "dialog-body preview" },
      later(async () => viewer(await download(route), name, dialog)),
    ),
    h(
      "div",
      { class: "dialog-footer" },
      button(t("Download"), () => save(route, name), "primary"),
    ),
  ]);
}
