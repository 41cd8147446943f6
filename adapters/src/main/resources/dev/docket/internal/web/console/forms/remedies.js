import { h } from "../ui/dom.js";
import { button, muted } from "../ui/parts.js";
import { takeAction } from "./action-form.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Field } from "./field.js" */

/**
 * @typedef {object} Setting
 * @property {ActionEntry} action the one that was refused
 * @property {Row} [row]
 * @property {string} [id]
 * @property {() => unknown} acted called once a remedy's own action has committed
 * @property {(path: string | undefined) => Field | undefined} [field]
 * @property {() => unknown} [retry]
 */

/**
 * @param {Catalog} catalog
 * @param {Problem} problem
 * @param {Setting} setting
 */
export const remedyButtons = (catalog, problem, setting) =>
  h(
    "div",
    { class: "row" },
    problem.remedies?.map((remedy) => {
      switch (remedy.type) {
        case "edit": {
          const field = setting.field?.(remedy.field);
          return field && button(remedy.label, () => edit(field), "small");
        }
        case "action":
          return otherAction(catalog, remedy, setting);
        case "retry":
          return button(remedy.label, setting.retry ?? setting.acted, "small");
        default:
          return contact(remedy, problem, setting);
      }
    }),
  );

/** @param {Field} field */
function edit({ input }) {
  input.focus();
  if (input instanceof HTMLInputElement) {
    input.select();
  }
}

/**
 * @param {Catalog} catalog
 * @param {Remedy} remedy
 * @param {Setting} setting
 */
function otherAction(catalog, remedy, { action: refused, row, id, acted }) {
  const action = catalog.capabilities.actions.find((each) => each.action === remedy.action);
  if (!action) {
    return muted(`${remedy.label}: this needs another role.`);
  }
  const sameInstance = action.entity === refused.entity && action.kind !== "create";
  const take = async () => {
    const { changed } = await takeAction(catalog, action, sameInstance ? { row, id } : {});
    return changed && acted();
  };
  return button(remedy.label, take, "small");
}

/**
 * Docket knows no addresses, so this gives the user something to pass on.
 * @param {Remedy} remedy
 * @param {Problem} problem
 * @param {Setting} setting
 */
function contact(remedy, { message, code }, { action }) {
  const offer = button(
    remedy.label,
    () => {
      const note = h(
        "textarea",
        { readonly: true, rows: 3, "aria-label": "A note to pass on" },
        `“${action.label}” is refused: ${message} (${code})\n${location.href}`,
      );
      offer.replaceWith(note);
      note.focus();
      note.select();
    },
    "small",
  );
  return offer;
}
