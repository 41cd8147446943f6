import { h } from "../ui/dom.js";
import { plain, words } from "../ui/format.js";
import { muted } from "../ui/parts.js";
import { absent } from "../work/values.js";

/**
 * A field's label, and its change with the values exactly as they are stored.
 * @param {EntityEntry | undefined} entity
 * @param {Change} change
 */
export function changeOf(entity, { field, before, after }) {
  const label = entity?.fields.find(({ name }) => name === field)?.label ?? words(field);
  const hidden = before === undefined && after === undefined;
  return { label, difference: hidden ? muted("Written") : beforeAndAfter(before, after) };
}

/**
 * @param {Json | undefined} before
 * @param {Json | undefined} after
 */
export const beforeAndAfter = (before, after) =>
  h(
    "span",
    { class: "change" },
    before != null && [h("del", {}, plain(before)), muted(" → ")],
    after == null ? absent() : h("ins", {}, plain(after)),
  );
