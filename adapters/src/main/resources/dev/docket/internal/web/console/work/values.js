import { query } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { itemOf, shortId, text, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { badge, muted } from "../ui/parts.js";
import { href } from "../ui/place.js";

/** @import { Catalog } from "../protocol/catalog.js" */

const LONG_TEXT_LENGTH = 80;
const MAX_TITLES = 1000;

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
    return items.length > 0 ? h("span", { class: "chips" }, items) : muted(t("None"));
  }
  const written = text(field, value);
  const isLong = written.length > LONG_TEXT_LENGTH || written.includes("\n");
  const look = `value ${field?.type ?? ""} ${isLong ? "long" : ""}`;
  return field?.type === "enum" ? badge(written) : h("bdi", { class: look }, written);
}

/**
 * What people call an instance: its title, or else the first names and dates in its row.
 * @param {EntityEntry | undefined} entity
 * @param {Row} row
 */
export function titleOf(entity, row) {
  const field = (/** @type {string} */ name) => entity?.fields.find((each) => each.name === name);
  const describes = (/** @type {string} */ name) =>
    name.includes(".")
      ? /\.(name|title|number|reference)$/.test(name)
      : ["string", "date", "timestamp"].includes(field(name)?.type ?? "");
  const names =
    entity?.title && entity.title in row ? [entity.title] : Object.keys(row).filter(describes);
  const parts = names.flatMap((name) => (row[name] == null ? [] : text(field(name), row[name])));
  return parts.filter(Boolean).slice(0, 2).join(" · ") || unnamed(row.id);
}

/** @param {string} id tells it from others that have no name, such as erased ones */
export const unnamed = (id) => t("Unnamed ({id})", { id: shortId(id) });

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
  const view = catalog.naming(entityName);
  if (!view || ids.length === 0 || (asOf && !catalog.readsPast(view))) {
    return new Map();
  }
  const { rows } = await query({
    entity: view.entity,
    projection: view.projection,
    filter: { field: "id", op: "in", value: [...new Set(ids)] },
    page: { limit: ids.length, countUpTo: 0 },
    asOf,
  });
  return new Map(rows.map((row) => [row.id, titleOf(entity, row)]));
}

/** @type {Map<string, {ids: string[], known: Promise<Map<string, string>>}>} by entity */
const batches = new Map();

/**
 * An instance's title, which stands in for its id once it is known. Those of one entity that a page
 * asks for together take one query.
 * @param {Catalog} catalog
 * @param {string} entity
 * @param {string} id
 */
export function instanceName(catalog, entity, id) {
  const name = h("bdi", { title: id }, shortId(id));
  const batch = batches.get(entity) ?? {
    ids: /** @type {string[]} */ ([]),
    known: Promise.resolve().then(() => {
      const ids = batches.get(entity)?.ids.slice(0, MAX_TITLES) ?? [];
      batches.delete(entity);
      return titles(catalog, entity, ids).catch(() => new Map());
    }),
  };
  batches.set(entity, batch);
  batch.ids.push(id);
  batch.known.then((known) => (name.textContent = known.get(id) ?? name.textContent));
  return name;
}

/**
 * An instance by its entity and id, as records name it.
 * @param {Catalog} catalog
 * @param {string | undefined} entityName
 * @param {string | undefined} id
 */
export function instanceLink(catalog, entityName, id) {
  const entity = catalog.entity(entityName);
  const name = [
    entity?.label ?? words(entityName?.split(".").at(-1) ?? ""),
    id && [" ", instanceName(catalog, entity?.entity ?? "", id)],
  ];
  const present = entity?.entity ?? entityName;
  return present && id && (catalog.auditor || catalog.readable(present).length > 0)
    ? h("a", { href: href(["work", present, id]) }, name)
    : h("span", {}, name);
}

/**
 * @param {Catalog} catalog
 * @param {string} action
 * @param {string | undefined} id
 */
export const targetLink = (catalog, action, id) =>
  instanceLink(catalog, action.split(".", 2).join("."), id);
