// What a record holds, in the program's labels and the user's locale. A record keeps the names and
// types of its time, so nothing here may need the program in force to know them.

import { h } from "../ui/dom.js";
import { itemOf, moment, plain, text, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { badge, facts, muted } from "../ui/parts.js";
import { absent, instanceLink } from "../work/values.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Child } from "../ui/dom.js" */
/** @typedef {Typed & {fields?: Typed[]}} Declared */

export const SYSTEM = "docket:system";

/** @param {string} id */
export const actorName = (id) => (id === SYSTEM ? badge(t("System")) : h("bdi", {}, id));

/** @param {string} token */
export const lastName = (token) => words(token.split(".").at(-1) ?? "");

/**
 * A declaration, after the action or the entity that it belongs to.
 * @param {Catalog} catalog
 * @param {string} token
 */
export function tokenLabel(catalog, token) {
  const upTo = (/** @type {number} */ steps) => token.split(".", steps).join(".");
  const action = catalog.action(upTo(4));
  const rest = token !== (action?.action ?? catalog.entity(token)?.entity) && lastName(token);
  return [catalog.entity(upTo(2))?.label, action?.label, rest].filter(Boolean).join(" › ");
}

/**
 * @param {Json | undefined} value
 * @returns {value is JsonObject}
 */
export const isObject = (value) =>
  typeof value === "object" &&
  value !== null &&
  !Array.isArray(value) &&
  !Reflect.get(JSON, "isRawJSON")(value);

/**
 * @param {Catalog} catalog
 * @param {Declared | undefined} field
 * @param {Json | undefined} value which need not fit the field: a request may have been refused for that
 * @returns {Child}
 */
export function readable(catalog, field, value) {
  if (value == null) {
    return absent();
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => readable(catalog, field && itemOf(field), item));
    return value.some(isObject)
      ? h("div", { class: "items" }, items)
      : items.length > 0
        ? items.map((item, index) => [index > 0 && ", ", item])
        : muted(t("None"));
  }
  if (field?.type === "file") {
    return isObject(value) && value.name ? h("bdi", {}, text(field, value)) : t("An uploaded file");
  }
  if (isObject(value)) {
    return members(catalog, field?.fields, value);
  }
  if (field?.to && typeof value === "string") {
    return instanceLink(catalog, field.to, value);
  }
  return value === ""
    ? muted(t("Empty text"))
    : h("bdi", { class: "recorded" }, scalar(field, value));
}

/**
 * @param {Catalog} catalog
 * @param {Declared[] | undefined} fields
 * @param {JsonObject} values
 */
export const members = (catalog, fields, values) =>
  facts(
    Object.entries(values).map(([name, value]) => {
      const field = fields?.find((each) => each.name === name);
      return [field?.label ?? words(name), readable(catalog, field, value)];
    }),
    "compact",
  );

/**
 * A time has its seconds. A value of no known type is judged by how it is written.
 * @param {Typed | undefined} field
 * @param {Json} value
 */
function scalar(field, value) {
  const written = plain(value);
  const type =
    field?.type ??
    (/^-?\d+\.\d+$/.test(written)
      ? "decimal"
      : /^\d{4}-\d\d-\d\d$/.test(written)
        ? "date"
        : "timestamp");
  if (type === "timestamp") {
    const isTime = /^\d{4}-\d\d-\d\dT.+(Z|:\d\d)$/.test(written) && Date.parse(written);
    return isTime ? moment(written) : text(undefined, value);
  }
  // Formatting would hide what was wrong with a refused 30 February, or a misspelt choice.
  const fits =
    type === "date"
      ? new Date(written).toJSON()?.slice(0, 10) === written
      : (field?.choices?.includes(written) ?? true);
  return fits ? text({ name: "", label: "", type }, value) : written;
}
