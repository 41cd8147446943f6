import { scalarControl } from "../forms/scalar.js";
import { ask } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { itemOf, text } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/messages.js";
import { button, iconButton, labelled, select } from "../ui/parts.js";
import { instanceName } from "./values.js";

/** @import { Catalog } from "../protocol/catalog.js" */

const EQUALITY = { eq: t("is"), ne: t("is not") };
const AMOUNTS = {
  gte: t("is at least"),
  lte: t("is at most"),
  gt: t("is over"),
  lt: t("is under"),
};
const TIMES = {
  gte: t("is on or after"),
  lte: t("is on or before"),
  gt: t("is after"),
  lt: t("is before"),
};

/** @type {Record<string, Record<string, string>>} by a field's type */
const OPERATORS = {
  string: { contains: t("contains"), startsWith: t("starts with"), ...EQUALITY },
  integer: { ...AMOUNTS, ...EQUALITY },
  decimal: { ...AMOUNTS, ...EQUALITY },
  date: { ...TIMES, ...EQUALITY },
  timestamp: TIMES,
  file: {},
  list: { contains: t("includes") },
};
const PRESENCE = { absent: t("is empty"), present: t("is not empty") };

/** @param {Typed | undefined} field */
const operators = (field) => OPERATORS[field?.type ?? ""] ?? EQUALITY;

/**
 * A button that adds a condition, and a chip for each condition in force.
 * @param {Catalog} catalog
 * @param {ProjectionEntry} view
 * @param {FieldTest[]} conditions
 * @param {(conditions: FieldTest[]) => void} changed
 */
export function filters(catalog, view, conditions, changed) {
  const chips = h("div", { class: "chips" });
  const add = button([icon("filter"), t("Filter")], async () => {
    const condition = await askForCondition(catalog, view);
    if (condition) {
      change([...conditions, condition]);
    }
  });

  /** @param {FieldTest[]} next */
  function change(next) {
    conditions = next;
    draw();
    add.focus();
    changed(conditions);
  }

  /** @param {FieldTest} condition */
  function chip(condition) {
    const name = describe(view, condition);
    const remove = () => change(conditions.filter((other) => other !== condition));
    const { to, label } = view.fields.find((field) => field.name === condition.field) ?? {};
    const target =
      to && condition.op !== "isNull" && instanceName(catalog, to, String(condition.value));
    const said = target
      ? [`${label} ${EQUALITY[condition.op === "ne" ? "ne" : "eq"]} `, target]
      : name;
    return h(
      "span",
      { class: "chip" },
      h("span", {}, said),
      iconButton("bad", t("Remove {name}", { name }), remove),
    );
  }

  const draw = () => fill(chips, conditions.map(chip));
  draw();
  return [add, chips];
}

/**
 * @param {ProjectionEntry} view
 * @param {FieldTest} condition
 */
function describe(view, { field: name, op, value }) {
  const field = view.fields.find((each) => each.name === name);
  const condition =
    op === "isNull"
      ? PRESENCE[value ? "absent" : "present"]
      : `${new Map(Object.entries(operators(field))).get(op) ?? op} ${text(field && itemOf(field), value)}`;
  return `${field?.label ?? name} ${condition}`;
}

/**
 * @param {Catalog} catalog
 * @param {ProjectionEntry} view
 * @returns {Promise<FieldTest | undefined>}
 */
async function askForCondition(catalog, view) {
  const fields = [...view.fields.slice(2), ...view.fields.slice(0, 2)];
  const which = select(fields.map(({ name, label }) => [name, label]));
  const rest = h("div", { class: "stack" });

  function draw() {
    const field = /** @type {Typed} */ (fields[which.selectedIndex]);
    const operator = select(Object.entries({ ...operators(field), ...PRESENCE }));
    const control = scalarControl(catalog, { ...itemOf(field), format: null });
    const value = h(
      "div",
      { class: "field" },
      h("label", { for: control.input.id }, t("Value")),
      control.element,
    );
    control.input.required = true;
    operator.addEventListener("change", () => {
      value.hidden = operator.value in PRESENCE;
      control.input.required = !value.hidden;
    });
    fill(rest, labelled(t("Condition"), operator), value);
    return async () => {
      await control.settle?.().catch(() => undefined);
      return value.hidden
        ? { field: field.name, op: "isNull", value: operator.value === "absent" }
        : { field: field.name, op: operator.value, value: control.read() ?? "" };
    };
  }

  let read = draw();
  which.addEventListener("change", () => (read = draw()));
  const heading = { title: t("Add a filter"), confirm: t("Apply") };
  return (await ask(heading, [labelled(t("Field"), which), rest])) ? read() : undefined;
}
