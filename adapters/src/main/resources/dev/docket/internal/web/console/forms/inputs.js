// An action's inputs as a tree of editors: values, rows of named inputs, and lists of either.

import { fill, h, newId } from "../ui/dom.js";
import { plain, text, ZONE } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/messages.js";
import { number } from "../ui/numbers.js";
import { button, iconButton } from "../ui/parts.js";
import { Field } from "./field.js";
import { fileHelp } from "./file-input.js";
import { fileControl } from "./file.js";
import { scalarControl } from "./scalar.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Control } from "./scalar.js" */

/**
 * @typedef {object} Editor
 * @property {HTMLElement} element
 * @property {() => Json | undefined} read
 * @property {(path: string) => [string, Field][]} fields by the paths that errors give them
 */

/**
 * @param {Catalog} catalog
 * @param {InputEntry[]} inputs
 * @param {JsonObject} values to start with
 * @param {string[]} [clearable] the inputs whose default the form can take away again
 * @returns {Omit<Editor, "read"> & {read: () => JsonObject}}
 */
export function rowEditor(catalog, inputs, values, clearable = []) {
  const members = inputs.map((input) => {
    const { name } = input;
    const given = Object.hasOwn(values, name) ? values[name] : input.default;
    const shown = clearable.includes(name) ? { ...input, default: undefined } : input;
    return {
      name,
      ...(isUnlisted(catalog, input) ? unasked(given) : editor(catalog, shown, given)),
    };
  });
  return {
    element: h(
      "div",
      { class: "inputs" },
      members.map(({ element }) => element),
    ),
    read: () => Object.fromEntries(members.map(({ name, read }) => [name, read()])),
    fields: (path) =>
      members.flatMap(({ name, fields }) => fields(path ? `${path}.${name}` : name)),
  };
}

/**
 * Whether it is a ref that the user has no list for, and need not give.
 * @param {Catalog} catalog
 * @param {InputEntry} input
 */
export function isUnlisted(catalog, input) {
  const target = input.to ?? input.of?.to;
  return Boolean(target && !catalog.naming(target) && (!input.required || input.default != null));
}

/**
 * @param {Json | undefined} value
 * @returns {Editor}
 */
const unasked = (value) => ({
  element: h("div", { hidden: true }),
  read: () => value ?? undefined,
  fields: () => [],
});

/**
 * @param {Catalog} catalog
 * @param {InputEntry} input
 * @param {Json | undefined} value
 * @returns {Editor}
 */
function editor(catalog, input, value) {
  if (input.of) {
    return listEditor(catalog, input, input.of, Array.isArray(value) ? value : []);
  }
  if (input.fields) {
    return rowEditor(catalog, input.fields, /** @type {JsonObject} */ (value ?? {}));
  }
  const control =
    input.type === "file"
      ? fileControl(input, value)
      : keepingEmpty(input, scalarControl(catalog, input, value));
  const needed =
    !input.nullable && input.default === undefined && (input.required || value != null);
  control.input.ariaRequired = String(needed);
  const note = needed ? t("Required") : "";
  const field = new Field({ label: input.label, note, help: help(input) }, control);
  return { element: field.element, read: control.read, fields: (path) => [[path, field]] };
}

/**
 * An absent input takes its default, so an emptied one must not be sent as absent. Text is sent
 * empty, and no other type has an empty value.
 * @param {InputEntry} input
 * @param {Control} control
 * @returns {Control}
 */
function keepingEmpty(input, control) {
  const { element, input: box, read, settle } = control;
  if (input.default == null) {
    return control;
  }
  if (input.type === "string") {
    return { element, input: box, read: () => read() ?? "" };
  }
  const fault = t("This cannot be empty. Its usual value is {value}.", {
    value: text(input, input.default),
  });
  return {
    element,
    input: box,
    read: () => read() ?? null,
    settle: async () => (read() === undefined ? fault : settle?.()),
  };
}

/** @param {InputEntry} input */
function help({ type, min, max, mediaTypes, maxBytes }) {
  if (maxBytes) {
    return fileHelp(mediaTypes, maxBytes);
  }
  if (type === "timestamp") {
    return t("In {zone}", { zone: ZONE });
  }
  const range = { min: number(plain(min)), max: number(plain(max)) };
  if (min != null) {
    return max != null ? t("{min} to {max}", range) : t("At least {min}", range);
  }
  return max != null ? t("At most {max}", range) : "";
}

/**
 * @param {Catalog} catalog
 * @param {InputEntry} input
 * @param {InputEntry} of
 * @param {Json[]} values
 * @returns {Editor}
 */
function listEditor(catalog, input, of, values) {
  const item = (/** @type {Json | undefined} */ value) =>
    editor(catalog, { ...of, label: t("Value") }, value);
  let items = (values.length === 0 && input.required ? [undefined] : values).map(item);
  const list = h("div", { class: "stack" });
  const add = button(
    [icon("plus"), t("Add")],
    () => {
      change([...items, item(undefined)]);
      items.at(-1)?.fields("")[0]?.[1].input.focus();
    },
    "small",
  );
  add.ariaLabel = t("Add to {name}", { name: input.label });
  const element = h(
    "div",
    { id: newId(), role: "group", "aria-label": input.label, tabindex: -1 },
    list,
    add,
  );
  element.className = "list-input";
  const field = new Field({ label: input.label }, { element, input: element });

  /** @param {Editor[]} next */
  function change(next) {
    items = next;
    draw();
    add.focus();
    element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function draw() {
    add.disabled = items.length >= (input.maxItems ?? Infinity);
    fill(
      list,
      items.map((each, index) => {
        const name = `${input.label} ${index + 1}`;
        const remove = () => change(items.filter((other) => other !== each));
        return h(
          "div",
          { class: "list-item", role: "group", "aria-label": name },
          each.element,
          iconButton("bad", t("Remove {name}", { name }), remove),
        );
      }),
    );
  }

  draw();
  return {
    element: field.element,
    read: () =>
      items.length > 0 || field.touched || input.default != null
        ? items.map(({ read }) => read() ?? null)
        : undefined,
    fields: (path) => [
      [path, field],
      ...items.flatMap(({ fields }, index) => fields(`${path}[${index}]`)),
    ],
  };
}
