// Values as people read them. A decimal is text throughout, and never becomes a number.

import { t, translated } from "./messages.js";
import { number } from "./numbers.js";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

export const ZONE = TIME.resolvedOptions().timeZone;

/** @param {string} name such as `dueOn` or `NOT_FOUND` */
export function words(name) {
  const spaced = name.replace(/([a-z\d])([A-Z])/g, "$1 $2").replace(/[_-]+/g, " ");
  return translated(spaced.charAt(0).toUpperCase() + spaced.slice(1).toLowerCase());
}

/** @param {string} choice in words if it is a name such as `onHold`, but not a code such as `EUR` */
export const choiceLabel = (choice) =>
  /^[a-z]{2}[a-zA-Z_]*$/.test(choice) ? words(choice) : translated(choice);

/** @param {string[]} items */
export const listed = (items) =>
  new Intl.ListFormat(document.documentElement.lang, { type: "unit", style: "short" }).format(
    items,
  );

/** @param {string} instant */
export const moment = (instant) => MOMENT.format(new Date(instant));

/** @param {string} id if Docket made it, it is long and differs from its neighbours at the end */
export const shortId = (id) =>
  id.replace(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{4}(?=[\da-f]{8}$)/, "…");

/** @param {number} bytes */
export const size = (bytes) =>
  bytes < 1e3
    ? t("{count} byte|{count} bytes", { count: bytes })
    : bytes < 1e6
      ? t("{size} kB", { size: Math.floor(bytes / 1e3) })
      : t("{size} MB", { size: Math.floor(bytes / 1e5) / 10 });

/** @param {Json | undefined} value of no known type */
export const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value ?? null));

/**
 * A list's items as a field, and any other field as it is.
 * @param {Typed} field
 * @returns {Typed}
 */
export const itemOf = ({ of, ...field }) => ({
  ...field,
  ...(typeof of === "string" ? { type: of } : of),
});

/**
 * @param {Typed | undefined} field
 * @param {Json} value
 * @returns {string}
 */
export function text(field, value) {
  if (typeof value === "boolean") {
    return value ? t("Yes") : t("No");
  }
  if (field?.of && Array.isArray(value)) {
    return value.map((item) => text(itemOf(field), item)).join(", ");
  }
  const written = plain(value);
  const isTime = !Number.isNaN(Date.parse(written));
  switch (field?.type) {
    case "decimal":
      return number(written);
    case "integer":
      // It may be a year or a serial number, which take no group marks.
      return number(written, false);
    case "enum":
      return choiceLabel(written);
    case "file": {
      const { name, bytes } = /** @type {FileValue} */ (value);
      return typeof value === "object" ? `${name} (${size(bytes)})` : written;
    }
    case "date":
      return isTime ? DAY.format(new Date(written)) : written;
    case "timestamp":
      return isTime ? TIME.format(new Date(written)) : written;
    default:
      return written;
  }
}

/** @param {Typed} field */
export const isNumeric = (field) => field.type === "decimal" || field.type === "integer";

/**
 * An instant as a `datetime-local` input takes it, in the browser's zone.
 * @param {string} instant
 */
export function localTime(instant) {
  const date = new Date(instant);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toJSON()?.slice(0, 19) ?? "";
}

/** @param {string} local a `datetime-local` input's value, which may be empty */
export const instantOf = (local) => local && (new Date(local).toJSON() ?? local);
