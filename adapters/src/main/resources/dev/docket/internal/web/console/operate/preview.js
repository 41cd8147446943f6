import { readable, tokenLabel } from "../audit/wording.js";
import { diagnosticList, idList } from "../ui/diagnostics.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { card, empty, muted, notice } from "../ui/parts.js";
import { table } from "../ui/table.js";
import { instanceName } from "../work/values.js";
import { diffList } from "./diff.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/**
 * What a deployment would do, from its dry run.
 * @param {Catalog} catalog
 * @param {DeploymentResult} dryRun
 */
export function preview(catalog, { diff, warnings, restated = [], migrated = [], rollbackTo }) {
  return [
    notice("good", t("The program has no errors, and fits the stored data.")),
    rollbackTo !== undefined &&
      notice(
        "warn",
        t("This is a rollback to generation {generation}.", { generation: rollbackTo }),
      ),
    warnings && notice("warn", h("strong", {}, t("Warnings")), diagnosticList(warnings)),
    restated.map(({ token, count, ids }) =>
      notice(
        "warn",
        t(
          "{field} gets another value on {count} instance:|{field} gets another value on {count} instances:",
          { field: h("strong", {}, tokenLabel(catalog, token)), count },
        ),
        " ",
        idList(ids, count),
      ),
    ),
    migrated.map((field) => migration(catalog, field)),
    card(t("Changes to the program"), diffList(catalog, diff)),
  ];
}

/**
 * @param {Catalog} catalog
 * @param {MigratedField} field
 */
function migration(catalog, { token, count, examples }) {
  const entity = catalog.entity(token.split(".", 2).join("."));
  const before = { name: "", label: "", type: "row", fields: entity?.fields };
  const sample = table(examples, [
    { label: t("For example"), cell: ({ id }) => instanceName(catalog, entity?.entity ?? "", id) },
    { label: t("Before"), cell: (example) => readable(catalog, before, example.before) },
    { label: t("After"), cell: ({ after }) => readable(catalog, undefined, after) },
  ]);
  const none = empty(t("No examples"), t("Personal values and other tenants' are not shown."));
  return card(
    {
      title: t("Migration of {field}", { field: tokenLabel(catalog, token) }),
      aside: muted(t("{count} instance changes|{count} instances change", { count })),
    },
    examples.length > 0 ? sample : none,
  );
}
