import { problemOf } from "../protocol/http.js";
import { Intent } from "../protocol/intent.js";
import { h } from "./dom.js";
import { t, translated } from "./messages.js";
import { button, notice } from "./parts.js";
import { toast } from "./toast.js";

/**
 * A notice for each request of this user whose outcome is unknown.
 * @param {Actor} actor
 * @param {() => unknown} settled
 */
export const unansweredRequests = (actor, settled) =>
  Intent.unanswered(actor).map((intent) => {
    const request = intent.sent?.label ?? "";
    async function again() {
      try {
        await intent.sendAgain();
        toast("good", t("{request}: done.", { request }));
        settled();
      } catch (failure) {
        toast("bad", `${request}: ${translated(problemOf(failure).message)}`);
      }
    }
    return notice(
      "warn",
      h("p", {}, h("strong", {}, request), " ", unknownOutcome(intent)),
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
