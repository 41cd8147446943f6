// Values as people read them. A decimal is text throughout, and never becomes a number.

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

export const ZONE = TIME.resolvedOptions().timeZone;

/** @param {string} name such as `dueOn` or `NOT_FOUND` */
export function words(name) {
  const spaced = name.replace(/([a-z\d])([A-Z])/g, "$1 $2").replace(/[_-]+/g, " ");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1).toLowerCase();
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} instant */
export const moment = (instant) => MOMENT.format(new Date(instant));

/** @param {string} id if Docket made it, it is long and differs from its neighbours at the end */
export const shortId = (id) =>
  id.replace(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{4}(?=[\da-f]{8}$)/, "…");

/** @param {number} bytes */
export const size = (bytes) =>
  bytes < 1e3
    ? counted(bytes, "byte")
    : bytes < 1e6
      ? `${Math.floor(bytes / 1e3)} kB`
      : `${Math.floor(bytes / 1e5) / 10} MB`;

/** @param {Json | undefined} value of no known type */
export const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value ?? null));

/**
 * Groups are set apart by a space and the point is a point, as forms take it, in any locale.
 * @param {string} decimal
 */
const grouped = (decimal) =>
  decimal.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, "\u00a0"));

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
    return value ? "Yes" : "No";
  }
  if (field?.of && Array.isArray(value)) {
    return value.map((item) => text(itemOf(field), item)).join(", ");
  }
  const written = plain(value);
  const isTime = !Number.isNaN(Date.parse(written));
  switch (field?.type) {
    case "decimal":
      return grouped(written);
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
