import { problemOf, upload } from "../protocol/http.js";
import { fill, h } from "../ui/dom.js";
import { size, text } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { button } from "../ui/parts.js";
import { fileInput } from "./file-input.js";

/** @import { Control } from "./scalar.js" */

/**
 * Uploads a file as soon as it is chosen, and reads as its handle.
 * @param {InputEntry} entry
 * @param {Json | undefined} stored what the field holds now
 * @returns {Control}
 */
export function fileControl(entry, stored) {
  const input = fileInput(entry.mediaTypes?.join(","));
  const current = h("div", { class: "row" });
  let value = stored ?? undefined;
  /** @type {Promise<string | undefined> | undefined} */
  let uploading;

  /** An upload that fails is tried again when the form next needs it. */
  async function send() {
    const file = input.files?.[0];
    if (file && file.size > (entry.maxBytes ?? Infinity)) {
      return t("The file is larger than {size}.", { size: size(entry.maxBytes ?? 0) });
    }
    try {
      const handle = file && (await upload(file));
      if (handle && input.files?.[0] === file) {
        value = handle;
      }
      return undefined;
    } catch (failure) {
      uploading = undefined;
      return problemOf(failure).message;
    }
  }

  function remove() {
    stored = undefined;
    fill(current);
    input.focus();
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  input.addEventListener("input", () => {
    value = stored ?? undefined;
    uploading = send();
  });
  if (stored != null) {
    const name = typeof stored === "string" ? t("The file that you chose") : text(entry, stored);
    fill(current, h("bdi", {}, name), button(t("Remove"), remove, "small"));
  }
  const element = h("div", { class: "stack" }, current, input);
  return { element, input, read: () => value, settle: () => (uploading ??= send()) };
}
