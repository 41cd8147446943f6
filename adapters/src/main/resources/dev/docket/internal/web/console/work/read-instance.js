import { query } from "../protocol/http.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/**
 * All that the caller may read of an instance, from every projection that shows it.
 * @param {Catalog} catalog
 * @param {string} entity
 * @param {string} id
 * @param {AsOf} [asOf]
 * @returns {Promise<{row: Row, fields: Shown[]} | undefined>}
 */
export async function readInstance(catalog, entity, id, asOf) {
  const views = catalog.readable(entity).filter((view) => !asOf || catalog.readsPast(view));
  const filter = { field: "id", op: "eq", value: id };
  const answers = await Promise.all(
    views.map(({ projection }) => query({ entity, projection, filter, asOf })),
  );
  const rows = answers.flatMap((answer) => answer.rows);
  const fields = views.flatMap((view, index) =>
    answers[index]?.total ? view.fields.map((field) => ({ ...field, view })) : [],
  );
  return rows.length === 0
    ? undefined
    : {
        // The oldest version wins, so that an action never overwrites what was not shown.
        row: Object.assign({}, ...rows.sort((one, other) => other.version - one.version)),
        fields: [...new Map(fields.map((field) => [field.name, field])).values()],
      };
}
