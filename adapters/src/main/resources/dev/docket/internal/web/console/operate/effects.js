import { effectStory } from "../audit/effect-story.js";
import { get, path, post, problemOf } from "../protocol/http.js";
import { ask, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { moment, words } from "../ui/format.js";
import { Pager } from "../ui/pager.js";
import { button, code, empty, muted, page, status, tabs } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { later } from "../ui/region.js";
import { table } from "../ui/table.js";
import { toast } from "../ui/toast.js";
import { targetLink } from "../work/values.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Visit } from "../ui/shell.js" */

const PAGE_EFFECTS = 25;
const KINDS = {
  failed: "Failed",
  refused: "Follow-up refused",
  pending: "Pending",
  delivered: "Delivered",
  cancelled: "Cancelled",
};

/** @param {Visit} visit */
export function effectsPage({ catalog, settings }) {
  const kind = settings.status ?? "failed";
  const refresh = () => {
    pager.restart();
  };
  const pager = new Pager(async (before) => {
    /** @type {{effects: EffectSummary[], next?: number}} */
    const { effects, next } = await get("effects", { status: kind, before, limit: PAGE_EFFECTS });
    const list = table(effects, [
      {
        label: "Effect",
        cell: (effect) => [h("strong", {}, words(effect.name)), h("p", {}, route(effect))],
      },
      { label: "For", cell: ({ action, id }) => targetLink(catalog, action, id) },
      { label: "State", cell: state },
      { label: "Attempts", cell: ({ attempts }) => attempts, numeric: true },
      { label: "Actions", cell: (effect) => controls(catalog, effect, refresh), numeric: true },
    ]);
    return {
      content: effects.length > 0 ? list : empty("None", "No effect is in this state."),
      next,
    };
  });
  return page(
    {
      title: "Effects",
      above: "Operate",
      below: "Work that follows a commit, such as a webhook, an email or a timer.",
      actions: button("Refresh", refresh),
    },
    tabs(
      Object.entries(KINDS).map(([name, label]) => ({
        label,
        to: href(["effects"], { status: name }),
        current: name === kind,
      })),
    ),
    h("div", { class: "card" }, pager.element),
  );
}

/** @param {EffectSummary} effect */
const route = ({ adapter, target }) => code(target ? `${adapter} → ${target}` : adapter);

/** @param {EffectSummary} effect */
const state = (effect) => [
  status(effect.status),
  " ",
  (effect.return?.error ?? effect.error)?.message,
  effect.dueAt && h("p", {}, muted(`Due ${moment(effect.dueAt)}`)),
];

/**
 * @param {Catalog} catalog
 * @param {EffectSummary} effect
 * @param {() => void} changed
 */
function controls(catalog, effect, changed) {
  const title = words(effect.name);
  const own = path`effects/${effect.effectId}`;
  const stuck = effect.status === "failed" || effect.return?.status === "refused";
  const waiting = effect.status === "pending";

  /** @param {string} order */
  async function give(order) {
    try {
      const now = await post(`${own}/${order}`);
      toast("good", `${title} is now ${now.status}.`);
    } catch (failure) {
      toast("bad", problemOf(failure).message);
    }
    changed();
  }

  async function cancel() {
    const heading = { title: `Cancel “${title}”`, confirm: "Cancel the effect" };
    if (await ask(heading, "It will not be tried again, and nothing more will follow from it.")) {
      await give("cancel");
    }
  }

  function showHistory() {
    const story = later(async () => effectStory(await get(own), catalog.auditor));
    openDialog({ title }, h("div", { class: "dialog-body" }, story));
  }

  return h(
    "div",
    { class: "row" },
    button("History", showHistory, "small"),
    catalog.operator && [
      (stuck || (waiting && effect.attempts > 0)) && button("Retry", () => give("retry"), "small"),
      (stuck || waiting) && button("Cancel", cancel, "small danger"),
    ],
  );
}
