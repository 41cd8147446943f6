import { takeAction } from "../forms/action-form.js";
import { remedyButtons } from "../forms/remedies.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/messages.js";
import { button, card, muted } from "../ui/parts.js";
import { href } from "../ui/place.js";

/** @import { Subject } from "../forms/action-form.js" */
/** @import { Visit } from "../ui/shell.js" */

/**
 * Opens an action's form, and afterwards shows what came of it.
 * @param {Visit} visit
 * @param {ActionEntry} action
 * @param {Subject & {opensResult?: boolean}} subject
 * @param {string} [look]
 */
export function actionButton({ catalog, reload }, action, subject, look) {
  async function take() {
    const { record, changed } = await takeAction(catalog, action, subject);
    const id = record?.results[0]?.id;
    if (id && action.kind === "create" && subject.opensResult) {
      location.hash = href(["work", action.entity, id]);
    } else if (id && action.kind === "delete" && subject.row) {
      location.hash = href(["work", action.entity]);
    } else if (changed) {
      await reload();
    }
  }
  return action.kind === "create"
    ? button([icon("plus"), action.label], take, look ?? "primary")
    : button(action.label, take, ["delete", "erase"].includes(action.kind) ? "danger" : "");
}

/**
 * The actions that the caller's roles allow but the instance does not, with the reason for each.
 * @param {Visit} visit
 * @param {ActionEntry[]} actions
 * @param {Row} row
 */
export function unavailableActions({ catalog, reload }, actions, row) {
  /** @param {ActionEntry} action */
  const item = (action) =>
    h(
      "li",
      {},
      h("strong", {}, action.label),
      muted(action.error?.message),
      action.error && remedyButtons(catalog, action.error, { action, row, acted: reload }),
    );
  return (
    actions.length > 0 &&
    card(t("Not available now"), h("ul", { class: "items" }, actions.map(item)))
  );
}
