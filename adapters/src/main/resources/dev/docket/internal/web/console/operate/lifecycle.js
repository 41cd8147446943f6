import { network } from "../drawing/network.js";
import { card, muted } from "../ui/parts.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/** No choice of an enum is empty. */
const ANY_STATE = "";

/**
 * A card for each of an entity's lifecycles: its states, and the actions that lead between them.
 * @param {Catalog} catalog
 * @param {EntityEntry} entity
 */
export const lifecycles = (catalog, entity) =>
  entity.facets.map(({ name, lifecycle }) => {
    const field = entity.fields.find((each) => each.name === lifecycle);
    if (!field?.choices) {
      return null;
    }
    const arrows = catalog.manifest.actions
      .filter((action) => action.entity === entity.entity && action.facet === name)
      .flatMap(({ label, from, to }) =>
        (from ?? (to ? [ANY_STATE] : [])).map((state) => ({
          from: state,
          to: to ?? state,
          text: label,
        })),
      );
    const states = field.choices
      .map((state) => {
        const start = state === field.default;
        const reached = arrows.some(({ from, to }) => to === state && from !== state);
        const notes = start ? ["at first"] : reached ? [] : ["only by expression"];
        return { id: state, name: state, notes, look: start ? "start" : reached ? "" : "loose" };
      })
      .sort((one, other) => Number(other.look === "start") - Number(one.look === "start"));
    if (arrows.some(({ from }) => from === ANY_STATE)) {
      states.push({ id: ANY_STATE, name: "any state", notes: [], look: "loose" });
    }
    const title = `${entity.label}: ${field.label.toLowerCase()}`;
    return card(
      { title, aside: muted("Lifecycle") },
      network(`States of ${title}`, states, arrows),
    );
  });
