import { pages } from "./pages.js";
import { Catalog } from "./protocol/catalog.js";
import { problemOf, whenAnswered, whenUnauthenticated } from "./protocol/http.js";
import { Intent, intents } from "./protocol/intent.js";
import { demoPass, enterDemo } from "./session/demo.js";
import { returnFromIssuer } from "./session/oidc.js";
import { forget, token } from "./session/session.js";
import { signInAgain } from "./session/sign-in-again.js";
import { signInPage } from "./session/sign-in.js";
import { fill, h } from "./ui/dom.js";
import { t } from "./ui/messages.js";
import { button, problemNotice } from "./ui/parts.js";
import { recall, remember } from "./ui/place.js";
import { Shell } from "./ui/shell.js";
import { applyTheme } from "./ui/theme.js";

/** @type {Shell | undefined} */
let shell;

/** Until a page shows again, the address may be one that only the user before could open. */
let isRestarting = false;

async function start() {
  isRestarting ||= shell !== undefined;
  shell?.close();
  shell = undefined;
  try {
    await enterDemo();
    await returnFromIssuer();
    if (token()) {
      const catalog = await Catalog.load();
      shell = new Shell(catalog, pages(catalog), { restart: start, signOut });
      fill(document.body, shell.element);
      shell.showPage(isRestarting);
      isRestarting = false;
    } else {
      await askToSignIn();
    }
  } catch (failure) {
    const problem = problemOf(failure);
    if (problem.retryable && token()) {
      const again = problemNotice(problem, button(t("Try again"), start));
      fill(document.body, h("main", { class: "sign-in", role: "alert" }, again));
    } else {
      await askToSignIn(problem.message);
    }
  }
}

/** @param {string} [reason] */
async function askToSignIn(reason) {
  shell?.close();
  shell = undefined;
  fill(document.body, await signInPage(start, reason));
}

function signOut() {
  Intent.forgetTyping();
  forget();
  askToSignIn();
}

whenUnauthenticated(async () => {
  const signedIn = shell && (await signInAgain(shell.catalog.actor));
  if (!signedIn) {
    forget();
    if (shell) {
      askToSignIn();
    }
  }
  return Boolean(signedIn);
});
addEventListener("hashchange", ({ oldURL }) => {
  if (!recall("from")) {
    remember("from", new URL(oldURL).hash);
  }
  return demoPass() ? start() : shell?.showPage();
});
whenAnswered((revision) => shell?.noteRevision(revision));
intents.addEventListener("change", () => shell?.drawUnanswered());
applyTheme();
start();
