import { network } from "../drawing/network.js";
import { h } from "../ui/dom.js";
import { counted, words } from "../ui/format.js";
import { card, code, empty, muted, page, tabs } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { table } from "../ui/table.js";
import { lifecycles } from "./lifecycle.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Visit } from "../ui/shell.js" */

/** @param {Visit} visit */
export function programPage({ catalog, settings }) {
  const { blueprint, generation, revision, entities } = catalog.manifest;
  if (entities.length === 0) {
    const none = empty("No program is deployed", "An administrator can deploy one.");
    return page({ title: "Program", above: "Operate" }, h("div", { class: "card" }, none));
  }
  const chosen = catalog.entity(settings.entity);
  return page(
    {
      title: "Program",
      above: "Operate",
      below: [
        `${words(blueprint)} · generation ${generation} · revision `,
        code(revision.slice(0, 12)),
      ],
    },
    tabs([
      { label: "Overview", to: href(["program"]), current: !chosen },
      ...entities.map((each) => ({
        label: each.label,
        to: href(["program"], { entity: each.entity }),
        current: each === chosen,
      })),
    ]),
    chosen
      ? [lifecycles(catalog, chosen), fieldTable(catalog, chosen), actionTable(catalog, chosen)]
      : [entityMap(catalog), entities.map((each) => lifecycles(catalog, each))],
  );
}

/** @param {Catalog} catalog */
function entityMap(catalog) {
  const { entities } = catalog.manifest;
  const vertices = entities.map((entity) => ({
    id: entity.entity,
    name: entity.label,
    notes: [
      catalog.moduleLabel(entity.module),
      `${counted(entity.fields.length, "field")}, ${counted(actionsOf(catalog, entity).length, "action")}`,
    ],
    link: href(["program"], { entity: entity.entity }),
  }));
  const refs = entities.flatMap(({ entity, fields }) =>
    fields.flatMap(({ to, name }) => (to ? [{ from: entity, to, text: name }] : [])),
  );
  return card(
    { title: "Entities", aside: muted("An arrow is a field that refers to another entity") },
    network("Entities and their refs", vertices, refs),
  );
}

/**
 * @param {Catalog} catalog
 * @param {EntityEntry} entity
 */
const actionsOf = (catalog, { entity }) =>
  catalog.manifest.actions.filter((action) => action.entity === entity);

/**
 * @param {Catalog} catalog
 * @param {EntityEntry} entity
 */
const fieldTable = (catalog, { fields }) =>
  card(
    "Fields",
    table(fields, [
      { label: "Field", cell: ({ label }) => h("strong", {}, label) },
      { label: "Type", cell: ({ type, to }) => [type, to && ` to ${catalog.entity(to)?.label}`] },
      { label: "Facet", cell: ({ facet }) => facet },
      {
        label: "Value",
        cell: ({ computed, required, personal }) =>
          muted(
            computed ? "Computed" : required ? "Required" : "Optional",
            personal && ", personal",
          ),
      },
    ]),
  );

/**
 * @param {Catalog} catalog
 * @param {EntityEntry} entity
 */
const actionTable = (catalog, entity) =>
  card(
    "Actions",
    table(actionsOf(catalog, entity), [
      { label: "Action", cell: ({ label }) => h("strong", {}, label) },
      { label: "Roles", cell: ({ roles }) => roles.join(", ") || muted("None") },
      {
        label: "Checks",
        cell: ({ checks }) =>
          checks.map(({ token, expression }) => h("p", {}, code(expression ?? token))),
      },
    ]),
  );
