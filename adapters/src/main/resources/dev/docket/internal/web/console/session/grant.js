import { t } from "../ui/messages.js";
import { renewal, useToken } from "./session.js";

/** @type {Promise<boolean> | undefined} */
let renewing;

/**
 * Trades a code or a refresh token for an access token, and signs in with that.
 * @param {string} endpoint
 * @param {Record<string, string> & {client_id: string}} form
 */
export async function redeem(endpoint, form) {
  const response = await fetch(endpoint, { method: "POST", body: new URLSearchParams(form) }).catch(
    () => {
      throw new Error(
        t("The issuer did not answer. It must allow the origin {origin}.", {
          origin: location.origin,
        }),
      );
    },
  );
  const grant = await response.json();
  if (!grant.access_token) {
    throw issuerRefused(grant);
  }
  const { client_id, resource } = form;
  const next = { grant_type: "refresh_token", client_id, ...(resource && { resource }) };
  const refresh_token = grant.refresh_token ?? form.refresh_token;
  useToken(grant.access_token, refresh_token && { endpoint, form: { ...next, refresh_token } });
}

/**
 * Gets a new access token, if the issuer gave the means. Callers share one request, because a
 * refresh token may be good for a single use.
 */
export async function renew() {
  const means = renewal();
  renewing ??=
    means &&
    redeem(means.endpoint, means.form)
      .then(
        () => true,
        () => false,
      )
      .finally(() => (renewing = undefined));
  return renewing ?? false;
}

/** @param {Record<string, string>} answer */
export const issuerRefused = (answer) =>
  new Error(
    t("The issuer refused: {reason}", { reason: answer.error_description ?? answer.error ?? "" }),
  );
