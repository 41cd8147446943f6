import { problemOf } from "../protocol/http.js";
import { fill, h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { brand, button, labelled, notice } from "../ui/parts.js";
import { leaveForIssuer, signInSettings } from "./oidc.js";
import { useApplicationSession, useToken } from "./session.js";

/**
 * @param {() => void} signedIn
 * @param {string} [reason] why the user is here again
 */
export async function signInPage(signedIn, reason) {
  const form = await signInForm(signedIn, reason);
  document.title = `${t("Sign in")} · Docket`;
  const card = h("div", { class: "card padded stack" }, h("h1", {}, t("Sign in")), form);
  return h("main", { class: "sign-in" }, brand(), card);
}

/**
 * @param {() => void} signedIn
 * @param {string} [reason]
 */
export async function signInForm(signedIn, reason) {
  const { oidc, application } = (await signInSettings().catch(() => undefined)) ?? {};
  const said = h("div", { role: "alert" });
  const say = (/** @type {string | undefined} */ text) => fill(said, text && notice("bad", text));
  const pasted = h("input", { type: "password", autocomplete: "off", required: true });
  say(reason);

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    const bearer = pasted.value.replace(/^\s*Bearer\s/i, "").replace(/\s/g, "");
    if (/^[!-~]+$/.test(bearer)) {
      useToken(bearer);
      signedIn();
    } else {
      say(t("That is not a token."));
    }
  }

  return [
    said,
    application && [
      button(
        t("Continue as the application’s user"),
        () => {
          useApplicationSession();
          signedIn();
        },
        "primary",
      ),
      h("p", { class: "or" }, t("or")),
    ],
    oidc && [
      button(
        t("Continue with single sign-on"),
        () => leaveForIssuer(oidc).catch((failure) => say(problemOf(failure).message)),
        "primary",
      ),
      h("p", { class: "or" }, t("or")),
    ],
    h(
      "form",
      { class: "stack", onsubmit: submit },
      labelled(
        t("Access token"),
        pasted,
        t("From your issuer, or from “docket token”. Only this tab keeps it."),
      ),
      h(
        "button",
        { class: oidc || application ? "button" : "button primary" },
        t("Sign in with the token"),
      ),
    ),
  ];
}
