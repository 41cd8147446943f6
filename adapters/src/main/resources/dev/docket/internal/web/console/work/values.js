import { query } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { itemOf, shortId, text } from "../ui/format.js";
import { badge, muted } from "../ui/parts.js";
import { href } from "../ui/place.js";

/** @import { Catalog } from "../protocol/catalog.js" */

const LONG_TEXT_LENGTH = 80;

export const absent = () => muted("—");

/**
 * @param {Typed | undefined} field
 * @param {Json | undefined} value
 */
export function shown(field, value) {
  if (value == null) {
    return absent();
  }
  if (field?.of && Array.isArray(value)) {
    const items = value.map((item) => badge(text(itemOf(field), item)));
    return items.length > 0 ? h("span", { class: "chips" }, items) : muted("None");
  }
  const written = text(field, value);
  const look = `value ${field?.type ?? ""} ${written.length > LONG_TEXT_LENGTH ? "long" : ""}`;
  return field?.type === "enum" ? badge(written) : h("bdi", { class: look }, written);
}

/**
 * What people call an instance: its title where the row has one, and else its id.
 * @param {EntityEntry | undefined} entity
 * @param {Row} row
 */
export function titleOf(entity, row) {
  const field = entity?.fields.find(({ name }) => name === entity.title);
  const title = field && row[field.name];
  return (title != null && text(field, title)) || shortId(row.id);
}

/**
 * The titles of some instances, as far as the caller may read them.
 * @param {Catalog} catalog
 * @param {string} entityName
 * @param {string[]} ids
 * @param {AsOf} [asOf]
 * @returns {Promise<Map<string, string>>}
 */
export async function titles(catalog, entityName, ids, asOf) {
  const entity = catalog.entity(entityName);
  const view = catalog.showing(entityName, entity?.title);
  if (!entity?.title || !view || ids.length === 0 || (asOf && !catalog.readsPast(view))) {
    return new Map();
  }
  const { rows } = await query({
    entity: entityName,
    projection: view.projection,
    select: [entity.title],
    filter: { field: "id", op: "in", value: ids },
    asOf,
  });
  return new Map(rows.map((row) => [row.id, titleOf(entity, row)]));
}

/**
 * An instance by its entity and id, as records name it.
 * @param {Catalog} catalog
 * @param {string | undefined} entityName
 * @param {string | undefined} id
 */
export function instanceLink(catalog, entityName, id) {
  const entity = catalog.entity(entityName);
  const name = [entity?.label ?? entityName, id && [" ", h("bdi", { title: id }, shortId(id))]];
  return entity && id && (catalog.auditor || catalog.readable(entityName).length > 0)
    ? h("a", { href: href(["work", entity.entity, id]) }, name)
    : h("span", {}, name);
}

/**
 * @param {Catalog} catalog
 * @param {string} action
 * @param {string | undefined} id
 */
export const targetLink = (catalog, action, id) =>
  instanceLink(catalog, action.split(".", 2).join("."), id);
