import { h, newId } from "../ui/dom.js";
import { listed, size } from "../ui/format.js";
import { t } from "../ui/messages.js";

/**
 * A browser reports no change when the same path is chosen again, though the file may have been
 * edited. So the choice is emptied as the chooser opens, and a cancelled chooser leaves it empty.
 * @param {string} [accept]
 */
export function fileInput(accept) {
  const input = h("input", { id: newId(), type: "file", accept });
  input.addEventListener("click", () => {
    if (input.value) {
      input.value = "";
      for (const type of ["input", "change"]) {
        input.dispatchEvent(new Event(type, { bubbles: true }));
      }
    }
  });
  return input;
}

/**
 * A browser refuses to read a file that has changed on disk since it was chosen.
 * @param {File} file
 */
export const contentOf = (file) =>
  file.arrayBuffer().catch(() => {
    throw new Error(t("{name} cannot be read. Choose it again.", { name: file.name }));
  });

/** @param {string[]} mediaTypes of which a short one is said as people do: `application/pdf` is PDF */
export const fileKinds = (mediaTypes) =>
  listed(mediaTypes.map((type) => /\/(\w{3,4})$/.exec(type)?.[1]?.toUpperCase() ?? type));

/**
 * @param {string[] | undefined} mediaTypes
 * @param {number} maxBytes
 */
export const fileHelp = (mediaTypes, maxBytes) =>
  t("{types}, up to {size}", {
    types: fileKinds(mediaTypes ?? []) || t("Any file"),
    size: size(maxBytes),
  });
