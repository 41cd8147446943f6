// Who is signed in. It lasts as long as the tab, and no other tab shares it.

const TOKEN = "docket.token";
const VISITORS = "docket.visitors";

/** @typedef {{id: string, roles: string[], token: string}} Visitor */

export const token = () => sessionStorage.getItem(TOKEN);

/** @param {string} bearer */
export const useToken = (bearer) => sessionStorage.setItem(TOKEN, bearer);

/** @returns {Visitor[]} the people whom a demo's visitor may be */
export const visitors = () => JSON.parse(sessionStorage.getItem(VISITORS) ?? "[]");

/** @param {Visitor[]} all */
export function useVisitors(all) {
  sessionStorage.setItem(VISITORS, JSON.stringify(all));
  useToken(all[0]?.token ?? "");
}

export function forget() {
  sessionStorage.removeItem(TOKEN);
  sessionStorage.removeItem(VISITORS);
}
