import { Refusal, upload } from "../protocol/http.js";
import { fill, h, newId } from "../ui/dom.js";
import { size, text } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { button } from "../ui/parts.js";

/** @import { Control } from "./scalar.js" */

/** @type {WeakMap<Element, Promise<void>>} the upload of each input's chosen file */
const uploads = new WeakMap();

/**
 * Waits until every file that was chosen in a form has been uploaded, and fails if one could not be.
 * @param {HTMLElement} form
 */
export const uploaded = (form) =>
  Promise.all([...form.querySelectorAll("input[type=file]")].map((input) => uploads.get(input)));

/**
 * Uploads a file as soon as it is chosen, and reads as its handle.
 * @param {InputEntry} entry
 * @param {Json | undefined} stored what the field holds now
 * @returns {Control}
 */
export function fileControl(entry, stored) {
  const input = h("input", { id: newId(), type: "file", accept: entry.mediaTypes?.join(",") });
  const current = h("div", { class: "row" });
  let value = stored ?? undefined;

  /** @param {File} file */
  async function send(file) {
    if (file.size > (entry.maxBytes ?? Infinity)) {
      const message = `${file.name} is larger than ${size(entry.maxBytes ?? 0)}.`;
      throw new Refusal({ code: "TOO_LARGE", message });
    }
    const handle = await upload(file);
    if (input.files?.[0] === file) {
      value = handle;
    }
  }

  function remove() {
    stored = undefined;
    fill(current);
    input.focus();
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  input.addEventListener("input", () => {
    const file = input.files?.[0];
    value = stored ?? undefined;
    const sent = file ? send(file) : Promise.resolve();
    sent.catch(() => {}); // The form's next preflight reports it.
    uploads.set(input, sent);
  });
  if (stored != null) {
    fill(current, h("bdi", {}, text(entry, stored)), button(t("Remove"), remove, "small"));
  }
  return { element: h("div", { class: "stack" }, current, input), input, read: () => value };
}
