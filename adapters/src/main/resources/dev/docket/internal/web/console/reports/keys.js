import { text } from "../ui/format.js";
import { t } from "../ui/messages.js";

const MONTH = new Intl.DateTimeFormat(undefined, {
  year: "numeric",
  month: "short",
  timeZone: "UTC",
});

/**
 * A group's bucket or band as people say it.
 * @param {Shown} field
 * @param {Json | undefined} value
 * @returns {string | undefined} undefined for any other column
 */
export function keyLabel({ name, view }, value) {
  const { bucket, bounds = [], ages = [] } = view.groupedBy?.find((key) => key.name === name) ?? {};
  if (typeof value === "string" && bucket === "month") {
    return MONTH.format(new Date(`${value}-01`));
  }
  if (typeof value === "string" && bucket === "day") {
    return text({ name, label: name, type: "date" }, value);
  }
  const limits = [...bounds, ...ages].map((limit) => {
    const type = Number.isNaN(Number(limit))
      ? String(limit).includes("T")
        ? "timestamp"
        : "date"
      : "decimal";
    const written = text({ name, label: name, type }, limit);
    return ages.length > 0 ? t("{count} day|{count} days", { count: Number(limit) }) : written;
  });
  if (typeof value !== "number" || limits.length === 0) {
    return undefined;
  }
  const [from, to] = [limits[value - 1], limits[value]];
  if (from && to && ages.length > 0) {
    const count = Number(ages[value]) - 1;
    return t("{from} to {count} day|{from} to {count} days", {
      from: Number(ages[value - 1]),
      count,
    });
  }
  if (from && to) {
    return t("{from} to under {to}", { from, to });
  }
  return from ? t("{from} and over", { from }) : t("Under {to}", { to: to ?? "" });
}
