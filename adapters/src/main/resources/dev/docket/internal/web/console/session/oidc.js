// The authorization code flow with PKCE (RFC 7636), as a public client.

import { BASE } from "../protocol/http.js";
import { randomText } from "../protocol/ids.js";
import { t } from "../ui/messages.js";
import { issuerRefused, redeem } from "./grant.js";

const ATTEMPT = "docket.sign-in";
const REDIRECT_URI = new URL("console/", BASE).href;

/**
 * @typedef {object} Oidc
 * @property {{authorization: string, token: string}} endpoints
 * @property {string} clientId
 * @property {string} scope
 * @property {{audience?: string, resource?: string}} target
 */

/** @returns {Promise<{oidc?: Oidc, application?: boolean}>} */
export async function signInSettings() {
  const response = await fetch(new URL("console/sign-in.json", BASE));
  return response.json();
}

/** @param {Oidc} oidc */
export async function leaveForIssuer(oidc) {
  if (!isSecureContext) {
    throw new Error(t("Single sign-on needs this page to be served over https."));
  }
  const attempt = { oidc, state: randomText(), verifier: randomText(), page: location.hash };
  sessionStorage.setItem(ATTEMPT, JSON.stringify(attempt));
  const url = new URL(oidc.endpoints.authorization);
  Object.entries({
    response_type: "code",
    client_id: oidc.clientId,
    redirect_uri: REDIRECT_URI,
    scope: oidc.scope,
    ...oidc.target,
    state: attempt.state,
    code_challenge: await challenge(attempt.verifier),
    code_challenge_method: "S256",
  }).forEach(([name, value]) => url.searchParams.set(name, value));
  location.assign(url);
}

/** Finishes a sign-in, if the issuer has just sent the browser back. */
export async function returnFromIssuer() {
  const answer = new URLSearchParams(location.search);
  if (!answer.has("state")) {
    return;
  }
  /** @type {{oidc: Oidc, state: string, verifier: string, page: string} | null} */
  const attempt = JSON.parse(sessionStorage.getItem(ATTEMPT) ?? "null");
  sessionStorage.removeItem(ATTEMPT);
  history.replaceState(null, "", REDIRECT_URI + (attempt?.page ?? ""));
  if (attempt?.state !== answer.get("state")) {
    throw new Error(t("That sign-in did not start in this tab. Sign in again."));
  }
  if (answer.has("error")) {
    throw issuerRefused(Object.fromEntries(answer));
  }
  const { resource } = attempt.oidc.target;
  await redeem(attempt.oidc.endpoints.token, {
    grant_type: "authorization_code",
    code: answer.get("code") ?? "",
    client_id: attempt.oidc.clientId,
    redirect_uri: REDIRECT_URI,
    code_verifier: attempt.verifier,
    ...(resource && { resource }),
  });
}

/** @param {string} verifier */
async function challenge(verifier) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  const base64 = btoa(String.fromCharCode(...new Uint8Array(digest)));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
