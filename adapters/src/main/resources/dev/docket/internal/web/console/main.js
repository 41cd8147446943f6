import { pages } from "./pages.js";
import { Catalog } from "./protocol/catalog.js";
import { problemOf, server } from "./protocol/http.js";
import { demoPass, enterDemo } from "./session/demo.js";
import { returnFromIssuer } from "./session/oidc.js";
import { forget, token } from "./session/session.js";
import { signInPage } from "./session/sign-in.js";
import { fill } from "./ui/dom.js";
import { t } from "./ui/messages.js";
import { Shell } from "./ui/shell.js";
import { applyTheme } from "./ui/theme.js";

/** @type {Shell | undefined} */
let shell;

async function start() {
  const restarted = shell !== undefined;
  shell = undefined;
  try {
    await enterDemo();
    await returnFromIssuer();
    if (token()) {
      const catalog = await Catalog.load();
      shell = new Shell(catalog, pages(catalog), { restart: start, signOut });
      fill(document.body, shell.element);
      shell.showPage(restarted);
    } else {
      await askToSignIn();
    }
  } catch (failure) {
    await askToSignIn(problemOf(failure).message);
  }
}

/** @param {string} [reason] */
async function askToSignIn(reason) {
  shell = undefined;
  fill(document.body, await signInPage(start, reason));
}

/** @param {string} [reason] */
function signOut(reason) {
  forget();
  askToSignIn(reason);
}

server.addEventListener("unauthenticated", () =>
  shell ? signOut(t("Your session has ended. Sign in again.")) : forget(),
);
addEventListener("hashchange", () => (demoPass() ? start() : shell?.showPage()));
applyTheme();
start();
