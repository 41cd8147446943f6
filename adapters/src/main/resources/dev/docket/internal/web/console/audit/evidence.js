import { path } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { size, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { button, card, code, muted } from "../ui/parts.js";
import { previewFile } from "../ui/preview.js";
import { save } from "../ui/save.js";
import { table } from "../ui/table.js";

/**
 * @param {string} recordId
 * @param {Evidence} evidence
 */
function fileOf(recordId, { name, sha256, mediaType, bytes }) {
  const subtype = /^\w+\/(pdf|png|jpeg|gif|webp|csv|json|xml|zip)\b/.exec(mediaType)?.[1];
  const extension = mediaType.startsWith("text/plain") ? "txt" : (subtype ?? "bin");
  const route = path`actions/records/${recordId}/evidence/${sha256}`;
  return { route, name: `${words(name)}.${extension}`, mediaType, bytes };
}

/**
 * An erasure leaves a document's name, and takes its digest.
 * @param {string} recordId
 * @param {Evidence} evidence
 */
const evidenceButton = (recordId, evidence) =>
  evidence.sha256
    ? button(words(evidence.name), () => previewFile(fileOf(recordId, evidence)), "small")
    : muted(t("{name} (erased)", { name: words(evidence.name) }));

/** @param {{recordId: string, evidence?: Evidence[]}} record */
export const evidenceButtons = ({ recordId, evidence = [] }) =>
  h(
    "div",
    { class: "row" },
    evidence.map((each) => evidenceButton(recordId, each)),
  );

/** @param {Explanation} record */
export const evidenceCard = ({ recordId, evidence }) =>
  card(
    t("Evidence"),
    table(evidence, [
      { label: t("Document"), cell: (each) => evidenceButton(recordId, each) },
      { label: t("Size"), cell: ({ sha256, bytes }) => sha256 && size(bytes) },
      { label: "SHA-256", cell: ({ sha256 }) => code(sha256) },
      {
        label: t("File"),
        cell: (each) => {
          const { route, name } = fileOf(recordId, each);
          return each.sha256 && button(t("Download"), () => save(route, name), "small");
        },
      },
    ]),
  );
