import { Refusal } from "../protocol/http.js";
import { h, newId } from "../ui/dom.js";
import { size, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { Field } from "./field.js";

/** @param {EvidenceEntry} entry */
export function evidenceField({ name, mediaTypes, maxBytes, conditional }) {
  const input = h("input", { id: newId(), type: "file", accept: mediaTypes.join(",") });
  const field = new Field(
    {
      label: words(name),
      note: conditional ? t("Needed in some cases") : t("Required"),
      help: `${mediaTypes.join(", ") || t("Any file")}, up to ${size(maxBytes)}`,
    },
    { element: input, input },
  );

  /** A file that is too large is refused here, before it is read or sent. */
  async function read() {
    const file = input.files?.[0];
    if (file && file.size > maxBytes) {
      throw new Refusal({
        code: "EVIDENCE_INVALID",
        message: `The file is larger than ${size(maxBytes)}.`,
        details: { evidence: name },
      });
    }
    return (
      file && { mediaType: file.type || "application/octet-stream", base64: await base64(file) }
    );
  }

  return { name, field, read };
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Choose it again.`));
    reader.readAsDataURL(file);
  });
