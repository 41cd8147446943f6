import { effectStatus, effectStory } from "../audit/effect-story.js";
import { get, path, post, problemOf } from "../protocol/http.js";
import { poll } from "../protocol/poll.js";
import { ask, openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { moment, words } from "../ui/format.js";
import { t, translated } from "../ui/messages.js";
import { number } from "../ui/numbers.js";
import { Pager } from "../ui/pager.js";
import { button, empty, muted, page, tabs } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { later } from "../ui/region.js";
import { table } from "../ui/table.js";
import { toast } from "../ui/toast.js";
import { targetLink } from "../work/values.js";

/** @import { Visit } from "../ui/shell.js" */

const PAGE_EFFECTS = 25;
const KINDS = {
  failed: t("Failed"),
  refused: t("Follow-up refused"),
  pending: t("Pending"),
  delivered: t("Delivered"),
  cancelled: t("Cancelled"),
};

/** @param {Visit} visit */
export function effectsPage(visit) {
  const kind = visit.settings.status ?? "failed";
  /** @type {Map<string, EffectRow>} those that the user has retried, which stay until they end */
  const retried = new Map();
  const pager = new Pager(async (before) => {
    /** @type {{effects: EffectSummary[], next?: number}} */
    const { effects, next } = await get("effects", { status: kind, before, limit: PAGE_EFFECTS });
    const listed = effects.map(
      (effect) =>
        retried.get(effect.effectId)?.show(effect) ?? new EffectRow(visit, effect, retried),
    );
    const kept = [...retried.values()].filter((row) => isOpen(row.effect) && !listed.includes(row));
    const rows = [...kept, ...listed];
    const list = table(rows, [
      {
        label: t("Effect"),
        cell: ({ effect }) => [h("strong", {}, words(effect.name)), h("p", {}, route(effect))],
      },
      {
        label: t("For"),
        cell: ({ effect }) => targetLink(visit.catalog, effect.action, effect.id),
      },
      { label: t("State"), cell: (row) => row.state },
      { label: t("Attempts"), cell: (row) => row.attempts, numeric: true },
      { label: t("Actions"), cell: (row) => row.controls, numeric: true },
    ]);
    const none = empty(t("None"), t("No effect is in this state."));
    return { content: rows.length > 0 ? list : none, next };
  }, "effects");
  return page(
    {
      title: t("Effects"),
      above: t("Operate"),
      below: t("Work that follows a commit, such as a webhook, an email or a timer."),
      actions: button(t("Refresh"), () => pager.refresh()),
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
const route = ({ adapter, target }) =>
  muted(words(adapter.replace(/@\d+$/, "")), target && ` → ${target}`);

/** @param {EffectSummary} effect */
const isStuck = (effect) => effect.status === "failed" || effect.return?.status === "refused";

/** @param {EffectSummary} effect */
const isUnderWay = (effect) => effect.status === "pending" || effect.return?.status === "pending";

/** @param {EffectSummary} effect */
const isOpen = (effect) => isStuck(effect) || isUnderWay(effect);

/** An effect keeps its row whatever an order makes of it, so the user sees the outcome. */
class EffectRow {
  state = h("div", { "aria-live": "polite" });
  attempts = h("span", {});
  #retry = button(t("Retry"), () => this.#order("retry"), "small");
  #cancel = button(t("Cancel"), () => this.#confirmCancel(), "small danger");
  #history = button(t("History"), () => this.#showHistory(), "small");
  controls = h("div", { class: "row" }, this.#history, this.#retry, this.#cancel);
  #watch = new AbortController();
  #isOrdering = false;
  #drawn = "";

  /**
   * @param {Visit} visit
   * @param {EffectSummary} effect
   * @param {Map<string, EffectRow>} retried
   */
  constructor(visit, effect, retried) {
    this.visit = visit;
    this.effect = effect;
    this.retried = retried;
    this.route = path`effects/${effect.effectId}`;
    this.show(effect);
  }

  /** @param {EffectSummary} effect */
  show(effect) {
    const { operator } = this.visit.catalog;
    const isWaiting = effect.status === "pending";
    const cause = effect.return?.error ?? effect.error;
    const hadFocus = this.controls.contains(document.activeElement);
    this.effect = effect;
    this.#retry.hidden = !(operator && (isStuck(effect) || (isWaiting && effect.attempts > 0)));
    this.#cancel.hidden = !(operator && (isStuck(effect) || isWaiting));
    if (hadFocus && document.activeElement?.matches("[hidden]")) {
      this.#history.focus();
    }
    if (this.#drawn !== (this.#drawn = JSON.stringify(effect))) {
      fill(this.attempts, number(effect.attempts));
      fill(
        this.state,
        effectStatus(effect),
        " ",
        cause && (cause.message ? translated(cause.message) : words(cause.code)),
        effect.dueAt && h("p", {}, muted(t("Due {time}", { time: moment(effect.dueAt) }))),
      );
    }
    return this;
  }

  /** @param {"retry" | "cancel"} order */
  async #order(order) {
    if (this.#isOrdering) {
      return;
    }
    this.#watch.abort();
    this.#watch = new AbortController();
    const pressed = order === "retry" ? this.#retry : this.#cancel;
    this.#isOrdering = true;
    pressed.ariaBusy = "true";
    this.retried.set(this.effect.effectId, this);
    const report = (/** @type {unknown} */ failure) =>
      toast("bad", translated(problemOf(failure).message));
    await post(`${this.route}/${order}`).then((effect) => this.show(effect), report);
    this.#isOrdering = false;
    pressed.ariaBusy = null;
    // An order whose answer was lost may have been carried out.
    await poll(() => get(this.route), AbortSignal.any([this.visit.signal, this.#watch.signal]), {
      answered: (/** @type {EffectStory} */ story) => {
        const { status, attempts, error, return: returned } = story;
        const now = { status, error, return: returned, attempts: attempts.length };
        return !isUnderWay(this.show({ ...this.effect, ...now, dueAt: undefined }).effect);
      },
    }).catch(report);
  }

  async #confirmCancel() {
    const title = t("Cancel “{effect}”", { effect: words(this.effect.name) });
    const warning = t("It will not be tried again, and nothing more will follow from it.");
    if (await ask({ title, confirm: t("Cancel the effect") }, warning)) {
      await this.#order("cancel");
    }
  }

  #showHistory() {
    const story = later(async () => effectStory(await get(this.route), this.visit.catalog.auditor));
    openDialog({ title: words(this.effect.name) }, h("div", { class: "dialog-body" }, story));
  }
}
