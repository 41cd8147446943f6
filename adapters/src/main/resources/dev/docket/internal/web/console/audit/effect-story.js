import { h } from "../ui/dom.js";
import { moment, words } from "../ui/format.js";
import { muted, status } from "../ui/parts.js";
import { href } from "../ui/place.js";

/** @import { Child } from "../ui/dom.js" */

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
        linked && recordId && h("a", { href: href(["records", recordId]) }, "See the record"),
      ),
      error && h("p", {}, error.message),
    );
  const events = [
    ...attempts.map((each, index) => ({
      ...each,
      what: [`Attempt ${index + 1}`, status(each.outcome)],
    })),
    ...interventions.map((each) => ({
      ...each,
      what: `${words(each.kind)} by ${each.by ?? "its own condition"}`,
    })),
  ].sort((one, other) => Date.parse(one.at) - Date.parse(other.at));
  return h(
    "ol",
    { class: "timeline" },
    item("Due", { at: notBefore }),
    events.map((event) => item(event.what, event)),
    returned &&
      item([`Follow-up ${words(returned.on).toLowerCase()}`, status(returned.status)], returned),
  );
}
