// A report is a list with a `group` in its address, so it has the list's filters, past and link.

import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { isNumeric } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/messages.js";
import { button, labelled, select } from "../ui/parts.js";
import { here, href } from "../ui/place.js";

/** @import { Place } from "../ui/place.js" */
/** @typedef {{part: GroupPart, column: Typed}} Choice */

/** @type {Record<string, (values: {field: string}) => string>} */
const BUCKETS = {
  day: (values) => t("{field}, by day", values),
  week: (values) => t("{field}, by week", values),
  month: (values) => t("{field}, by month", values),
  quarter: (values) => t("{field}, by quarter", values),
  year: (values) => t("{field}, by year", values),
};

/** @type {typeof BUCKETS} */
const AGGREGATES = {
  sum: (values) => t("Sum of {field}", values),
  avg: (values) => t("Average of {field}", values),
  min: (values) => t("Lowest {field}", values),
  max: (values) => t("Highest {field}", values),
};

/**
 * @param {Place["settings"]} settings
 * @returns {Grouping | undefined}
 */
export const groupingIn = ({ group }) => (group ? JSON.parse(group) : undefined);

/** @param {ProjectionEntry} view */
const groupable = ({ fields }) =>
  fields.filter(
    ({ name, type }) => !["id", "version"].includes(name) && !["file", "list"].includes(type),
  );

/**
 * @param {GroupPart} part
 * @param {Typed} column
 * @returns {Choice}
 */
function choice(part, column) {
  const as = [part.fn ?? part.bucket ?? "by", ...(part.field?.split(".") ?? [])].join("_");
  return { part: { ...part, as }, column: { ...column, name: as } };
}

/** @param {ProjectionEntry} view */
const keys = (view) =>
  groupable(view).flatMap((field) =>
    ["date", "timestamp"].includes(field.type)
      ? Object.entries(BUCKETS).map(([bucket, label]) =>
          choice(
            { field: field.name, bucket },
            { name: "", type: "string", label: label({ field: field.label }) },
          ),
        )
      : choice({ field: field.name }, field),
  );

/** @param {ProjectionEntry} view */
const measures = (view) => [
  choice({ fn: "count" }, { name: "", type: "integer", label: t("Count") }),
  ...groupable(view)
    .filter(isNumeric)
    .flatMap(({ name, label: field }) =>
      Object.entries(AGGREGATES).map(([fn, label]) =>
        choice({ fn, field: name }, { name, type: "decimal", label: label({ field }) }),
      ),
    ),
];

/**
 * The projection as a program would have declared it with this group.
 * @param {ProjectionEntry} view
 * @param {Grouping} group
 * @returns {ProjectionEntry}
 */
export function reportView(view, { by, aggregates }) {
  const columns = [...keys(view), ...measures(view)].map(({ column }) => column);
  return {
    ...view,
    fields: [...by, ...aggregates].flatMap(({ as }) => columns.filter(({ name }) => name === as)),
    sort: [],
    grouped: true,
    groupedBy: by.map(({ as = "", bucket }) => ({ name: as, bucket })),
  };
}

/**
 * @param {ProjectionEntry} view
 * @param {Grouping | undefined} group
 */
export function reportButton(view, group) {
  /** @param {Grouping} [next] */
  function show(next) {
    const { path, settings } = here();
    location.hash = href(path, { ...settings, sort: null, dir: null, group: JSON.stringify(next) });
  }

  async function build() {
    const choices = keys(view);
    // Grouping by the first column, often a number or a name, would give one group for each row.
    const likely = choices.find(
      ({ column, part }) => column.type === "enum" || part.bucket === "month",
    );
    const by = pickers(choices, group?.by ?? (likely && [likely.part]), [
      t("Group by"),
      t("Then by"),
    ]);
    const aggregates = pickers(measures(view), group?.aggregates, [t("Show"), t("Also show")]);
    const heading = {
      title: t("Build a report"),
      below: view.label,
      confirm: t("Show the report"),
    };
    if (await ask(heading, h("div", { class: "columns" }, by.fields, aggregates.fields))) {
      show({ by: by.read(), aggregates: aggregates.read() });
    }
  }

  return [
    button([icon("chart"), group ? t("Change the report…") : t("Report…")], build),
    group && button(t("Show the rows"), () => show()),
  ];
}

/**
 * @param {Choice[]} choices
 * @param {GroupPart[] | undefined} chosen
 * @param {string[]} labels of which only the first is required
 */
function pickers(choices, chosen, labels) {
  /** @type {[string, string][]} */
  const options = choices.map(({ column }) => [column.name, column.label]);
  const selects = labels.map((_, index) =>
    select(index === 0 ? options : [["", "—"], ...options], chosen?.[index]?.as),
  );
  return {
    fields: selects.map((each, index) => labelled(labels[index] ?? "", each)),
    read: () =>
      [...new Set(selects.map(({ value }) => value))].flatMap(
        (name) => choices.find(({ column }) => column.name === name)?.part ?? [],
      ),
  };
}
