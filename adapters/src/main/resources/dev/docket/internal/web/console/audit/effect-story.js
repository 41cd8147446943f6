import { h } from "../ui/dom.js";
import { moment, words } from "../ui/format.js";
import { t, translated } from "../ui/messages.js";
import { badge, muted, status } from "../ui/parts.js";
import { href } from "../ui/place.js";

/** @import { Child } from "../ui/dom.js" */

/**
 * A delivered effect has not done its work until its follow-up has committed.
 * @param {Pick<EffectStory, "status" | "return">} effect
 */
export function effectStatus({ status: name, return: returned }) {
  switch (name === "delivered" && returned?.status) {
    case "refused":
      return badge(t("Follow-up refused"), "bad");
    case "pending":
      return badge(t("Follow-up pending"), "info");
    case "cancelled":
      return badge(t("Follow-up dismissed"), "warn");
    default:
      return status(name);
  }
}

/** @param {EffectStory["interventions"][number]} intervention a requester is not told who it was */
function intervention({ kind, by, recordId }) {
  if (kind === "retried") {
    return by ? t("Retried by {actor}", { actor: by }) : t("Retried");
  }
  if (by) {
    return t("Cancelled by {actor}", { actor: by });
  }
  return recordId ? t("Cancelled by a later request") : t("Cancelled");
}

/**
 * An effect's attempts, what operators did about it, and what it returned with.
 * @param {EffectStory} effect
 * @param {boolean} linked whether the caller may open the records that it led to
 */
export function effectStory({ attempts, interventions, notBefore, return: returned }, linked) {
  /**
   * @param {Child} what
   * @param {{at?: string, error?: Cause, recordId?: string}} about
   */
  const item = (what, { at, error, recordId }) =>
    h(
      "li",
      {},
      h(
        "div",
        { class: "row" },
        what,
        at && muted(moment(at)),
        linked && recordId && h("a", { href: href(["records", recordId]) }, t("See the record")),
      ),
      error && h("p", {}, error.message ? translated(error.message) : words(error.code)),
    );
  const events = [
    ...attempts.map((each, index) => ({
      ...each,
      what: [t("Attempt {number}", { number: index + 1 }), status(each.outcome)],
    })),
    ...interventions.map((each) => ({ ...each, what: intervention(each) })),
  ].sort((one, other) => Date.parse(one.at) - Date.parse(other.at));
  const followUp =
    returned?.on === "onSuccess" ? t("Follow-up on success") : t("Follow-up on failure");
  return h(
    "ol",
    { class: "timeline" },
    notBefore && item(t("Due"), { at: notBefore }),
    events.map((event) => item(event.what, event)),
    returned && item([followUp, status(returned.status)], returned),
  );
}
