import { post } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { t, translated } from "../ui/messages.js";
import { button } from "../ui/parts.js";
import { readInstance } from "../work/read-instance.js";
import { takeAction } from "./action-form.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Field } from "./field.js" */
/** @typedef {import("./refusal.js").Attempt & {check?: Check}} Refused */

/**
 * @typedef {object} Responses
 * @property {(record: ActionRecord | undefined) => unknown} acted after a remedy's own action
 * @property {() => unknown} retry
 */

/**
 * The remedies that this user can take now.
 * @param {Catalog} catalog
 * @param {Problem} problem
 * @param {Refused} refused
 * @param {Responses} responses
 */
export async function remedyButtons(catalog, problem, refused, { acted, retry }) {
  const offers = (problem.remedies ?? []).map((remedy) => {
    const label = translated(remedy.label);
    switch (remedy.type) {
      case "edit": {
        const field = refused.field?.(remedy.field);
        // Docket's own remedy has the field's path for a label.
        const isOwn = field && /^Correct (.*)$/.exec(remedy.label)?.[1] === remedy.field;
        const text = isOwn ? t("Change “{field}”", { field: field.label }) : label;
        return field && button(text, () => edit(field), "small");
      }
      case "action":
        return otherAction(catalog, remedy, refused, acted).catch(() => undefined);
      case "retry":
        return button(label, retry, "small");
      default:
        return contact(label, problem, refused);
    }
  });
  return (await Promise.all(offers)).filter((offer) => offer !== undefined);
}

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
 * @param {Refused} refused
 * @param {Responses["acted"]} acted
 */
async function otherAction(catalog, remedy, refused, acted) {
  const action = catalog.capabilities.actions.find((each) => each.action === remedy.action);
  if (!action) {
    return undefined;
  }
  const { entity, kind } = action;
  const id = kind === "create" ? undefined : targetOf(catalog, entity, refused);
  if (kind !== "create" && !id && !catalog.naming(entity)) {
    return undefined;
  }
  /** @type {Manifest} */
  const { actions } = await post("capabilities", { entity, id });
  if (actions.find((each) => each.action === action.action)?.available === false) {
    return undefined;
  }
  const isRefusedOne = entity === refused.action.entity && id === refused.id;
  const row = isRefusedOne
    ? refused.row
    : id
      ? (await readInstance(catalog, entity, id))?.row
      : undefined;
  const take = async () => {
    const { answer, changed } = await takeAction(catalog, action, id ? { row, id } : {});
    return changed && acted(answer);
  };
  return button(translated(remedy.label), take, "small");
}

/**
 * The instance of an entity that a refusal concerns: the one whose check failed, or the only one that
 * the refused command refers to.
 * @param {Catalog} catalog
 * @param {string} entity
 * @param {Refused} refused
 */
function targetOf(catalog, entity, { action, row, id, payload, check }) {
  if (check?.entity === entity) {
    return check.id;
  }
  if (action.entity === entity) {
    return id;
  }
  const values = { ...row, ...payload };
  const refs = [...action.inputs, ...catalog.requireEntity(action.entity).fields];
  const ids = new Set(refs.filter(({ to }) => to === entity).map(({ name }) => values[name]));
  const [only, other] = [...ids].filter((each) => typeof each === "string");
  return other ? undefined : only;
}

/**
 * Docket knows no addresses, so this gives the user something to pass on.
 * @param {string} label
 * @param {Problem} problem
 * @param {Refused} refused
 */
function contact(label, { message, code }, { action }) {
  const offer = button(
    label,
    () => {
      const values = { action: action.label, reason: translated(message) };
      const note = h(
        "textarea",
        { readonly: true, rows: 3, "aria-label": t("A note to pass on") },
        `${t("“{action}” is refused: {reason}", values)} (${code})\n${location.href}`,
      );
      offer.replaceWith(note);
      note.focus();
      note.select();
    },
    "small",
  );
  return offer;
}
