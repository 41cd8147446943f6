import { Refusal } from "../protocol/http.js";
import { size, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { Field } from "./field.js";
import { fileHelp, fileInput } from "./file-input.js";

/** @param {EvidenceEntry} entry */
export function evidenceField({ name, mediaTypes, maxBytes, conditional }) {
  const input = fileInput(mediaTypes.join(","));
  const field = new Field(
    {
      label: words(name),
      note: conditional ? t("Needed in some cases") : t("Required"),
      help: fileHelp(mediaTypes, maxBytes),
    },
    { element: input, input },
  );

  /** A file that is too large is refused here, before it is read or sent. */
  async function read() {
    const file = input.files?.[0];
    if (file && file.size > maxBytes) {
      throw new Refusal({
        code: "EVIDENCE_INVALID",
        message: t("The file is larger than {size}.", { size: size(maxBytes) }),
        details: { evidence: name },
      });
    }
    return (
      file && { mediaType: file.type || "application/octet-stream", base64: await base64(file) }
    );
  }

  return { name, field, read, chosen: () => Boolean(input.files?.length) };
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () =>
      reject(new Error(t("{name} cannot be read. Choose it again.", { name: file.name })));
    reader.readAsDataURL(file);
  });
