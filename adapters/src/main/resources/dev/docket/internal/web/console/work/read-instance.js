import { query } from "../protocol/http.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/**
 * All that the caller may read of an instance, from every projection that shows it.
 * @param {Catalog} catalog
 * @param {string} entity
 * @param {string} id
 * @param {AsOf} [asOf]
 * @returns {Promise<{row: Row, fields: Shown[], widest: ProjectionEntry, position: number} | undefined>}
 */
export async function readInstance(catalog, entity, id, asOf) {
  const views = catalog.readable(entity).filter((view) => !asOf || catalog.readsPast(view));
  const filter = { field: "id", op: "eq", value: id };
  const answers = await Promise.all(
    views.map(({ projection }) => query({ entity, projection, filter, asOf })),
  );
  const rows = answers.flatMap((answer) => answer.rows);
  const showing = views.filter((_, index) => answers[index]?.total);
  const fields = showing.flatMap((view) => view.fields.map((field) => ({ ...field, view })));
  const [widest] = showing.toSorted((one, other) => other.fields.length - one.fields.length);
  return (
    widest && {
      // The oldest version wins, so that an action never overwrites what was not shown.
      row: Object.assign({}, ...rows.sort((one, other) => other.version - one.version)),
      fields: [...new Map(fields.map((field) => [field.name, field])).values()],
      widest,
      position: Math.min(...answers.map(({ position }) => position)),
    }
  );
}
