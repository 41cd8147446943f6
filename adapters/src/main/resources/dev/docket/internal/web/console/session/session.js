// Who is signed in. It lasts as long as the tab, and no other tab shares it.

const TOKEN = "docket.token";
const RENEWAL = "docket.renewal";
const VISITORS = "docket.visitors";

/** Stands in the token's place. No token has a space. */
const APPLICATION_SESSION = "application session";

/** @typedef {{id: string, roles: string[], token: string}} Visitor */
/** @typedef {{endpoint: string, form: Record<string, string> & {client_id: string}}} Renewal */

export const token = () => sessionStorage.getItem(TOKEN);

/** @returns {Record<string, string>} the header that says who is asking, unless a cookie does */
export const authorization = () =>
  token() === APPLICATION_SESSION ? {} : { Authorization: `Bearer ${token()}` };

export const useApplicationSession = () => useToken(APPLICATION_SESSION);

/** @returns {Renewal | undefined} */
export const renewal = () => JSON.parse(sessionStorage.getItem(RENEWAL) ?? "null") ?? undefined;

/**
 * @param {string} bearer
 * @param {Renewal} [means] of getting the next one
 */
export function useToken(bearer, means) {
  sessionStorage.setItem(TOKEN, bearer);
  sessionStorage.setItem(RENEWAL, JSON.stringify(means ?? null));
}

/** @returns {Visitor[]} the people whom a demo's visitor may be */
export const visitors = () => JSON.parse(sessionStorage.getItem(VISITORS) ?? "[]");

/** @param {Visitor[]} all */
export function useVisitors(all) {
  sessionStorage.setItem(VISITORS, JSON.stringify(all));
  useToken(all[0]?.token ?? "");
}

export function forget() {
  [TOKEN, RENEWAL, VISITORS].forEach((key) => sessionStorage.removeItem(key));
}
