import { Field } from "../forms/field.js";
import { refPicker } from "../forms/ref-picker.js";
import { fill, h, newId } from "../ui/dom.js";
import { instantOf, localTime, ZONE } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { select, statusLabel } from "../ui/parts.js";
import { lastName, tokenLabel } from "./wording.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Place } from "../ui/place.js" */
/** @typedef {Place["settings"]} Criteria */
/** @typedef {{element: HTMLElement, read: () => Criteria | Promise<Criteria>}} Part */

const STATUSES = ["committed", "denied", "partial", "failed"];

/** The parameters of a record search. `id` goes with `entity`. */
export const LABELS = {
  status: t("Outcome"),
  action: t("Action"),
  actor: t("Actor"),
  correlationId: t("Correlation id"),
  entity: t("Entity"),
  id: t("Instance"),
  from: t("From"),
  to: t("Until"),
};

/**
 * The form of a record search.
 * @param {Catalog} catalog
 * @param {Criteria} given
 * @param {boolean} own offers only what anyone may ask of their own requests
 */
export function criteriaForm(catalog, given, own) {
  const actions = catalog.manifest.actions.map(({ action }) => action);
  const parts = [
    choice("status", STATUSES, statusLabel, given.status),
    ...(own
      ? []
      : [
          choice("action", actions, (action) => tokenLabel(catalog, action), given.action),
          part("actor", h("input", { value: given.actor })),
          part("correlationId", h("input", { value: given.correlationId })),
          ...instance(catalog, given),
        ]),
    time("from", given.from, ".000Z"),
    // A printed time stands for all of its second.
    time("to", given.to, ".999999999Z"),
  ];
  return {
    element: h(
      "div",
      { class: "criteria", role: "search" },
      parts.map(({ element }) => element),
    ),
    /** @returns {Promise<Criteria>} */
    read: async () => Object.assign({}, ...(await Promise.all(parts.map(({ read }) => read())))),
  };
}

/**
 * @param {keyof LABELS} name
 * @param {HTMLInputElement | HTMLSelectElement} input
 * @param {string} [help]
 */
function part(name, input, help) {
  input.id = newId();
  const field = new Field({ label: LABELS[name], help }, { element: input, input });
  return { element: field.element, field, input, read: () => ({ [name]: input.value.trim() }) };
}

/**
 * A link may give a name that the program no longer has, which still finds its records.
 * @param {keyof LABELS} name
 * @param {string[]} values
 * @param {(value: string) => string} label
 * @param {string | undefined} given
 */
function choice(name, values, label, given) {
  const all = [...new Set(given ? [...values, given] : values)];
  /** @type {[string, string][]} */
  const options = all.map((value) => [value, label(value)]);
  return part(name, select([["", t("Any")], ...options], given));
}

/**
 * @param {"from" | "to"} name
 * @param {string | undefined} given
 * @param {string} fraction of a second
 * @returns {Part}
 */
function time(name, given, fraction) {
  const input = h("input", { type: "datetime-local", step: 1, value: localTime(given ?? "") });
  const { element, field } = part(name, input, t("In {zone}", { zone: ZONE }));
  input.addEventListener("blur", () =>
    field.blame(input.validity.badInput ? t("This counts once it is complete.") : undefined),
  );
  return { element, read: () => ({ [name]: instantOf(input.value).replace(".000Z", fraction) }) };
}

/**
 * An entity, and one of its instances by title or by id.
 * @param {Catalog} catalog
 * @param {Criteria} given
 * @returns {Part[]}
 */
function instance(catalog, given) {
  const entity = choice(
    "entity",
    catalog.manifest.entities.map((each) => each.entity),
    (name) => catalog.entity(name)?.label ?? lastName(name),
    catalog.entity(given.entity)?.entity ?? given.entity,
  );
  const element = h("div", {});

  /** @param {string} id */
  function pickerFor(id) {
    const picker = catalog.naming(entity.input.value)
      ? refPicker(catalog, entity.input.value, id)
      : undefined;
    const input = picker?.input ?? h("input", { id: newId(), value: id });
    input.disabled = !entity.input.value;
    const field = new Field({ label: LABELS.id }, picker ?? { element: input, input });
    fill(element, field.element);
    return async () => {
      const fault = await picker?.settle?.().catch(() => undefined);
      field.blame(fault && t("No present instance has just this title, so it is taken for an id."));
      return { id: String(picker?.read() ?? input.value.trim()) };
    };
  }

  let read = pickerFor(given.id ?? "");
  entity.input.addEventListener("input", () => (read = pickerFor("")));
  return [entity, { element, read: () => read() }];
}
