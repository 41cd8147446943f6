// A schedule's `cron` in words. The server has checked it, and alone says when it fires.

import { listed } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { number } from "../ui/numbers.js";

const MAX_TIMES = 4;
const MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" ");
const WEEKDAYS = "SUN MON TUE WED THU FRI SAT".split(" ");

/** @param {Intl.DateTimeFormatOptions} options */
const format = (options) => new Intl.DateTimeFormat(undefined, { ...options, timeZone: "UTC" });
const [TIME, WEEKDAY, MONTH] = [
  format({ timeStyle: "short" }),
  format({ weekday: "short" }),
  format({ month: "short" }),
];

/**
 * @param {string} cron
 * @returns {string | undefined} none where words would be harder to read than the expression
 */
export function cronInWords(cron) {
  const [minute = "", hour = "", day = "", month = "", weekday = ""] = cron
    .trim()
    .toUpperCase()
    .split(/\s+/);
  const times = timesOf(minute, hour);
  if (!times || `${day}${month}${weekday}`.includes("/")) {
    return undefined;
  }
  // January 2023 began on a Sunday.
  const weekdays = [...new Set(values(weekday, 0, 7, WEEKDAYS).map((each) => each % 7))].map(
    (each) => WEEKDAY.format(Date.UTC(2023, 0, 1 + each)),
  );
  const months = values(month, 1, 12, MONTHS).map((each) => MONTH.format(Date.UTC(2023, each - 1)));
  const ofMonth =
    day === "L"
      ? t("on the last day of the month")
      : t("on day {days} of the month", { days: listed(values(day, 1, 31).map((n) => number(n))) });
  const days = [
    day !== "*" && ofMonth,
    weekday !== "*" && t("on {weekdays}", { weekdays: listed(weekdays) }),
  ].filter((each) => each !== false);
  const parts = [
    times,
    new Intl.ListFormat(document.documentElement.lang).format(days) || t("every day"),
    month !== "*" && t("in {months}", { months: listed(months) }),
  ];
  return parts.filter(Boolean).join(" ");
}

/**
 * @param {string} minute
 * @param {string} hour
 */
function timesOf(minute, hour) {
  const minutes = values(minute, 0, 59);
  const times = values(hour, 0, 23).flatMap((each) =>
    minutes.map((past) => Date.UTC(2023, 0, 1, each, past)),
  );
  if (times.length <= MAX_TIMES) {
    return t("At {times}", { times: listed(times.map((time) => TIME.format(time))) });
  }
  const count = 60 / minutes.length;
  const isRegular = hour === "*" && minutes.every((past, index) => past === index * count);
  return isRegular ? t("Every minute|Every {count} minutes", { count }) : undefined;
}

/**
 * @param {string} field
 * @param {number} first
 * @param {number} last
 * @param {string[]} names of the values from the first on
 */
function values(field, first, last, names = []) {
  const read = (/** @type {string} */ text) =>
    names.includes(text) ? first + names.indexOf(text) : Number(text);
  const ranges = field.split(",").map((part) => {
    const [range = "", step] = part.split("/");
    const [from = first, to = step ? last : from] =
      range === "*" ? [first, last] : range.split("-").map(read);
    // A range of weekdays may end on Sunday, as 0.
    return { from, to: to < from ? last : to, step: Number(step ?? 1) };
  });
  return Array.from({ length: last - first + 1 }, (_, index) => first + index).filter((value) =>
    ranges.some(
      ({ from, to, step }) => value >= from && value <= to && (value - from) % step === 0,
    ),
  );
}
