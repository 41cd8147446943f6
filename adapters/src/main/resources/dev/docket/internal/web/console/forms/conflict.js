import { h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { facts, muted } from "../ui/parts.js";
import { cells } from "../work/cells.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/**
 * How an instance differs from the row that the user saw.
 * @param {Catalog} catalog
 * @param {Row} seen
 * @param {{row: Row, fields: Shown[]} | undefined} now
 * @param {JsonObject} [mine] the fields that the user is changing too
 */
export async function changesBetween(catalog, seen, now, mine = {}) {
  if (!now) {
    return h("p", {}, t("It is no longer in any of your lists."));
  }
  const { row, fields } = now;
  const changed = (await cells(catalog, fields, [seen, row])).filter(
    ({ name }) => JSON.stringify(seen[name]) !== JSON.stringify(row[name]),
  );
  if (changed.length === 0) {
    return h("p", {}, t("Nothing that you can see is different."));
  }
  return facts(
    changed.map(({ name, label, draw }) => [
      label,
      [
        draw(seen),
        muted(" → "),
        h("strong", {}, draw(row)),
        Object.hasOwn(mine, name) && [" ", t("(yours would replace this)")],
      ],
    ]),
    "compact",
  );
}
