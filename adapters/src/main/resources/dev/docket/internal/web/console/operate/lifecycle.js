import { SYSTEM } from "../audit/wording.js";
import { network } from "../drawing/network.js";
import { h } from "../ui/dom.js";
import { choiceLabel } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { card, muted } from "../ui/parts.js";
import { table } from "../ui/table.js";

/** @import { Arrow, Vertex } from "../drawing/network.js" */
/** @import { Catalog } from "../protocol/catalog.js" */
/** @typedef {EntityEntry["fields"][number] & {choices: string[]}} Lifecycle */

/** No choice of an enum holds a control character. */
const [ANY_STATE, DELETED] = ["\0any", "\0deleted"];

/**
 * A card for each of an entity's lifecycles: its states, and the actions that lead between them.
 * @param {Catalog} catalog
 * @param {EntityEntry} entity
 */
export function lifecycles(catalog, entity) {
  const all = /** @type {Lifecycle[]} */ (
    entity.fields.filter(({ name }) => entity.facets.some(({ lifecycle }) => lifecycle === name))
  );
  /** @param {ActionEntry} action of a facet with no lifecycle, it may test another's */
  const lifecycleOf = ({ facet, from }) =>
    all.find((field) => field.facet === facet) ??
    all.find(({ choices }) => from?.every((state) => choices.includes(state)));
  const actions = catalog.manifest.actions.filter((action) => action.entity === entity.entity);
  const imports = actions.some(({ kind, name }) => kind === "create" && name === "import");

  return all.map((field) => {
    const own = actions.filter((action) => lifecycleOf(action) === field);
    const arrows = own.flatMap((action) => arrowsOf(action, field));
    const states = statesOf(field, own, arrows, imports);
    const title = `${entity.label}: ${field.label}`;
    return card(
      { title, aside: muted(t("Lifecycle")) },
      network(t("States of {lifecycle}", { lifecycle: title }), states, arrows),
      h(
        "details",
        { class: "legend" },
        h(
          "summary",
          {},
          t("As a table"),
          muted(
            arrows.some(({ dashed }) => dashed) && [" · ", t("A dashed arrow depends on values")],
            arrows.some(({ from, to }) => from === to) && [
              " · ",
              t("↻ does not itself change the state"),
            ],
          ),
        ),
        transitionTable(states, arrows),
      ),
    );
  });
}

/**
 * @param {ActionEntry} action
 * @param {Lifecycle} field
 * @returns {Arrow[]}
 */
function arrowsOf({ kind, label, roles, from, to, mayEndIn }, { choices }) {
  // Every entity has an update, which is closed until it is given roles.
  const isClosed = kind === "update" && roles.length === 0;
  if (kind === "create" || isClosed || !(from || to || mayEndIn)) {
    return [];
  }
  const isAutomatic = roles.every((role) => role === SYSTEM);
  const text = isAutomatic ? t("{action} (automatic)", { action: label }) : label;
  return (from ?? [ANY_STATE]).flatMap((state) => {
    const ends = (mayEndIn ?? []).filter((end) => end !== state);
    if (ends.length === 0) {
      return { from: state, to: kind === "delete" ? DELETED : (to ?? state), text };
    }
    const isAny = from && choices.length > 2 && mayEndIn?.length === choices.length;
    return (isAny ? [ANY_STATE] : ends).map((end) => ({
      from: state,
      to: end,
      text,
      dashed: true,
    }));
  });
}

/**
 * Those that an instance begins in come first.
 * @param {Lifecycle} field
 * @param {ActionEntry[]} actions
 * @param {Arrow[]} arrows
 * @param {boolean} imports
 * @returns {Vertex[]}
 */
function statesOf(field, actions, arrows, imports) {
  const create = actions.find(({ kind, name }) => kind === "create" && name !== "import");
  const starts = create?.mayEndIn ?? [create?.to ?? field.default].filter(Boolean);
  const unreached = imports ? t("only by import") : t("no action leads here");
  const states = field.choices.map((state) => {
    const vertex = { id: state, name: choiceLabel(state) };
    if (starts.includes(state)) {
      return { ...vertex, notes: [t("at first")], look: "start" };
    }
    // Without a known start, `initial` may begin in any state.
    const isReached =
      starts.length === 0 ||
      arrows.some(({ from, to }) => from !== state && [state, ANY_STATE].includes(to));
    return isReached
      ? { ...vertex, notes: [], look: "" }
      : { ...vertex, notes: [unreached], look: "loose" };
  });
  const others = [
    { id: ANY_STATE, name: t("Any state"), notes: [], look: "loose" },
    { id: DELETED, name: t("Deleted"), notes: [], look: "loose" },
  ];
  return [
    ...states.sort((one, other) => Number(other.look === "start") - Number(one.look === "start")),
    ...others.filter(({ id }) => arrows.some(({ from, to }) => from === id || to === id)),
  ];
}

/**
 * @param {Vertex[]} states
 * @param {Arrow[]} arrows
 */
function transitionTable(states, arrows) {
  const name = (/** @type {string} */ id) => states.find((state) => state.id === id)?.name ?? "";
  return table(arrows, [
    { label: t("Action"), cell: ({ text }) => text },
    { label: t("State before"), cell: ({ from }) => name(from) },
    {
      label: t("State after"),
      cell: ({ to, dashed }) =>
        dashed ? t("{state}, depending on values", { state: name(to) }) : name(to),
    },
  ]);
}
