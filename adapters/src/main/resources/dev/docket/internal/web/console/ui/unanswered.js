import { reasonOf } from "../forms/refusal.js";
import { problemOf } from "../protocol/http.js";
import { Intent } from "../protocol/intent.js";
import { h } from "./dom.js";
import { t } from "./messages.js";
import { button, notice } from "./parts.js";
import { toast } from "./toast.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/**
 * A notice for each request of this user whose outcome is unknown.
 * @param {Catalog} catalog
 * @param {() => unknown} settled
 */
export const unansweredRequests = (catalog, settled) =>
  Intent.unanswered(catalog.actor).map((intent) => {
    const request = intent.sent?.label ?? "";
    async function again() {
      try {
        await intent.sendAgain();
        toast("good", t("{request}: done.", { request }));
        settled();
      } catch (failure) {
        toast("bad", `${request}: ${reasonOf(catalog, problemOf(failure))}`);
      }
    }
    return notice(
      "warn",
      h("p", {}, h("strong", {}, request)),
      h("p", {}, unknownOutcome(intent)),
      h(
        "div",
        { class: "row" },
        intent.sent?.body && button(t("Send again"), again, "small"),
        button(t("Stop waiting"), () => intent.stopWaiting(), "small"),
      ),
    );
  });

/** @param {Intent} intent */
export const unknownOutcome = (intent) =>
  intent.answer
    ? t("This is on its way. Sending it again is safe: it happens only once.")
    : t(
        "No answer came, so this may have gone through. Sending it again is safe: it happens only once.",
      );
