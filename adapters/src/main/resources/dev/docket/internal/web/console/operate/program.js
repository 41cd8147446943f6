import { lastName, SYSTEM } from "../audit/wording.js";
import { network } from "../drawing/network.js";
import { h } from "../ui/dom.js";
import { listed, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { badge, card, code, empty, muted, page, tabs } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { table } from "../ui/table.js";
import { lifecycles } from "./lifecycle.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Visit } from "../ui/shell.js" */

/** @type {Record<string, string>} */
const TYPES = {
  string: t("Text"),
  integer: t("Whole number"),
  decimal: t("Decimal number"),
  boolean: t("Yes or no"),
  date: t("Date"),
  timestamp: t("Date and time"),
  enum: t("Choice"),
  file: t("File"),
  list: t("List"),
};

/** @param {Visit} visit */
export function programPage({ catalog, settings }) {
  const { blueprint, generation, entities } = catalog.manifest;
  const heading = { title: t("Program"), above: t("Operate") };
  if (entities.length === 0) {
    const none = empty(t("No program is deployed"), t("An administrator can deploy one."));
    return page(heading, h("div", { class: "card" }, none));
  }
  const chosen = catalog.entity(settings.entity);
  return page(
    {
      ...heading,
      below: `${words(blueprint)} · ${t("Generation {generation}", { generation })}`,
    },
    tabs([
      { label: t("Overview"), to: href(["program"]), current: !chosen },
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
      listed([
        t("{count} field|{count} fields", { count: entity.fields.length }),
        t("{count} action|{count} actions", { count: actionsOf(catalog, entity).length }),
      ]),
    ],
    link: href(["program"], { entity: entity.entity }),
  }));
  const refs = entities.flatMap(({ entity, fields }) =>
    fields.flatMap(({ to, label }) => (to ? [{ from: entity, to, text: label }] : [])),
  );
  return card(
    { title: t("Entities"), aside: muted(t("An arrow is a field that refers to another entity")) },
    network(t("Entities and their refs"), vertices, refs),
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
    t("Fields"),
    table(fields, [
      { label: t("Field"), cell: ({ label }) => h("strong", {}, label) },
      {
        label: t("Type"),
        cell: ({ type, to }) =>
          to
            ? t("Refers to {entity}", { entity: catalog.entity(to)?.label ?? lastName(to) })
            : (TYPES[type] ?? words(type)),
      },
      { label: t("Facet"), cell: ({ facet }) => words(facet) },
      {
        label: t("Value"),
        cell: ({ computed, required, personal }) => [
          muted(computed ? t("Computed") : required ? t("Required") : t("Optional")),
          " ",
          personal && badge(t("Personal"), "info"),
        ],
      },
    ]),
  );

/** @param {string} role */
const roleLabel = (role) =>
  role === "*" ? t("Anyone") : role === SYSTEM ? t("System") : words(role.replace("docket:", ""));

/**
 * @param {Catalog} catalog
 * @param {EntityEntry} entity
 */
const actionTable = (catalog, entity) =>
  card(
    t("Actions"),
    table(actionsOf(catalog, entity), [
      { label: t("Action"), cell: ({ label }) => h("strong", {}, label) },
      { label: t("Roles"), cell: ({ roles }) => listed(roles.map(roleLabel)) || muted(t("None")) },
      {
        label: t("Checks"),
        cell: ({ checks }) =>
          checks.map(({ token, expression }) =>
            h("p", {}, lastName(token), " ", expression && code(expression)),
          ),
      },
    ]),
  );
