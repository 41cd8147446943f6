import { Catalog } from "../protocol/catalog.js";
import { problemOf } from "../protocol/http.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { signInForm } from "./sign-in.js";

/**
 * Asks for a new sign-in over the page, which stays as it is. Another person gets a fresh page, so
 * nothing that waits is sent in their name.
 * @param {Actor} actor
 * @returns {Promise<boolean>} false if the user gave up
 */
export function signInAgain(actor) {
  return new Promise((resolve) => {
    const body = h("div", { class: "dialog-body" });
    const dialog = openDialog({ title: t("Sign in"), keepsTyping: () => true }, body);
    dialog.classList.add("opaque");
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));

    /** @param {string} reason */
    async function ask(reason) {
      fill(body, await signInForm(check, reason));
      body.querySelector("input")?.focus();
    }

    async function check() {
      try {
        const { id, tenant } = await Catalog.actor();
        return id === actor.id && tenant === actor.tenant ? dialog.close("yes") : location.reload();
      } catch (failure) {
        return ask(problemOf(failure).message);
      }
    }

    ask(t("Your session has ended. Sign in again to go on where you were."));
  });
}
