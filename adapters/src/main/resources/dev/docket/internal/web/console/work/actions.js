import { takeAction } from "../forms/action-form.js";
import { reasonOf } from "../forms/refusal.js";
import { remedyButtons } from "../forms/remedies.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/messages.js";
import { button, card, muted } from "../ui/parts.js";
import { href } from "../ui/place.js";

/** @import { Subject } from "../forms/draft.js" */
/** @import { Visit } from "../ui/shell.js" */

/**
 * Opens an action's form, and afterwards shows what came of it.
 * @param {Visit} visit
 * @param {ActionEntry} action
 * @param {Subject & {opensResult?: boolean}} subject
 * @param {string} [look]
 */
export function actionButton({ catalog, reload, signal }, action, subject, look) {
  async function take() {
    const { answer, changed } = await takeAction(catalog, action, subject);
    const id = answer?.results[0]?.id;
    if (signal.aborted) {
      return;
    }
    if (id && action.kind === "create" && subject.opensResult) {
      location.hash = href(["work", action.entity, id]);
    } else if (id && action.kind === "delete" && subject.row) {
      location.hash = href(["work", action.entity]);
    } else if (changed) {
      await reload();
    }
  }
  const opener =
    action.kind === "create"
      ? button([icon("plus"), action.label], take, look ?? "primary")
      : button(action.label, take, ["delete", "erase"].includes(action.kind) ? "danger" : "");
  opener.dataset.keep = action.action;
  return opener;
}

/**
 * The actions that the caller's roles allow but the instance does not, with the reason for each.
 * @param {Visit} visit
 * @param {ActionEntry[]} actions
 * @param {Subject} subject
 */
export function unavailableActions({ catalog, reload }, actions, { row, id }) {
  /** @param {ActionEntry} action */
  function item(action) {
    const { error = { code: "", message: "" } } = action;
    const offers = h("div", { class: "row" });
    remedyButtons(catalog, error, { action, row, id }, { acted: reload, retry: reload }).then(
      (remedies) => fill(offers, remedies),
    );
    return h(
      "li",
      {},
      h("strong", {}, action.label),
      muted(reasonOf(catalog, error, action)),
      offers,
    );
  }
  return (
    actions.length > 0 &&
    card(t("Not available now"), h("ul", { class: "items" }, actions.map(item)))
  );
}
