import { h } from "../ui/dom.js";
import { plain, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { muted } from "../ui/parts.js";
import { absent } from "../work/values.js";
import { readable } from "./wording.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Child } from "../ui/dom.js" */

/**
 * A field's label, and its change.
 * @param {Catalog} catalog
 * @param {EntityEntry | undefined} entity
 * @param {Change} change
 * @returns {[string, Child]}
 */
export function changeOf(catalog, entity, { field: name, before, after, retired }) {
  const field = retired ? undefined : entity?.fields.find((each) => each.name === name);
  const label = name === "id" ? t("The whole instance") : (field?.label ?? words(name));
  if (before === undefined && after === undefined) {
    return [label, muted(t("Written"))];
  }
  if (name === "id") {
    return [label, after == null ? t("Deleted") : t("Created")];
  }
  return [
    label,
    before === null && after === null && field?.personal?.length
      ? muted(t("Erased"))
      : beforeAndAfter(before, after, (value) => readable(catalog, field, value)),
  ];
}

/**
 * @param {Json | undefined} before
 * @param {Json | undefined} after
 * @param {(value: Json) => Child} [show]
 */
export const beforeAndAfter = (before, after, show = plain) =>
  h(
    "span",
    { class: "change" },
    before != null && [h("del", {}, show(before)), muted(" → ")],
    after == null ? absent() : h("ins", {}, show(after)),
  );
