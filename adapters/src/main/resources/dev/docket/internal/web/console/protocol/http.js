import { renew } from "../session/grant.js";
import { authorization, token } from "../session/session.js";
import { t } from "../ui/messages.js";

/** Docket's routes lie beside the console's folder, under whatever base path it has. */
export const BASE = new URL("../../", import.meta.url);

/** Says `unauthenticated` when the server no longer takes the token. */
export const server = new EventTarget();

/** A failure with something to tell the user. */
export class Refusal extends Error {
  /**
   * @param {Problem} problem
   * @param {string} [recordId] if the refusal was recorded
   */
  constructor(problem, recordId) {
    super(problem.message);
    this.problem = problem;
    this.recordId = recordId;
  }
}

/**
 * @param {unknown} failure
 * @returns {Problem}
 */
export function problemOf(failure) {
  if (failure instanceof Refusal) {
    return failure.problem;
  }
  return { code: "", message: failure instanceof Error ? failure.message : String(failure) };
}

/**
 * Encodes each value as one path segment.
 * @param {TemplateStringsArray} parts
 * @param {...(string | number)} values
 */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** @typedef {Record<string, string | number | null | undefined>} Parameters */

/** @param {Parameters} parameters of which empty ones are left out */
export function queryString(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text && `?${text}`;
}

/**
 * @param {string} route
 * @param {Parameters} [parameters]
 */
export const get = (route, parameters = {}) => send(route + queryString(parameters)).then(read);

/**
 * @param {string} route
 * @param {object} [body]
 */
export const post = (route, body = {}) => send(route, JSON.stringify(body)).then(read);

/** @param {string} route */
export const download = (route) => send(route).then((response) => response.blob());

/**
 * @param {File} file
 * @returns {Promise<string>} its handle
 */
export async function upload(file) {
  const route = `files${queryString({ name: file.name })}`;
  return (await read(await send(route, file, file.type))).file;
}

/**
 * @param {QueryRequest} request
 * @returns {Promise<QueryRecord>}
 */
export const query = (request) => post("query", request);

/**
 * @param {string} route
 * @param {string} method
 * @param {object} [params]
 */
export async function rpc(route, method, params = {}) {
  const { result, error } = await post(route, { jsonrpc: "2.0", id: 1, method, params });
  if (error) {
    throw new Refusal({ code: "", ...error.data, message: error.message });
  }
  return result;
}

/** For idempotency keys and sign-in. Unlike `randomUUID`, it works on a page without TLS. */
export function randomText() {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {string} route
 * @param {string | File} [body]
 */
async function send(route, body, type = "application/json") {
  const attempt = () =>
    fetch(new URL(route, BASE), {
      method: body === undefined ? "GET" : "POST",
      headers: { ...authorization(), "Content-Type": type },
      redirect: "error",
      body,
    }).catch(() => {
      throw new Refusal({ code: "", message: t("The server did not answer."), retryable: true });
    });
  const sentWith = token();
  let response = await attempt();
  // A request that was turned away with 401 did nothing, so it is safe to send again.
  if (response.status === 401 && (token() !== sentWith || (await renew()))) {
    response = await attempt();
  }
  if (response.ok) {
    return response;
  }
  const answer = await read(response).catch(() => ({}));
  if (response.status === 401) {
    server.dispatchEvent(new Event("unauthenticated"));
  }
  throw new Refusal(
    answer.error ?? {
      code: "",
      message: t("The server answered {status}.", { status: response.status }),
    },
    answer.recordId,
  );
}

/**
 * @param {Response} response
 * @returns {Promise<any>}
 */
async function read(response) {
  return JSON.parse(await response.text(), keepDigits);
}

/**
 * A number that a double would alter, such as a constant in a program, stays as it was written.
 * @param {string} _key
 * @param {unknown} value
 * @param {{source?: string}} [context]
 */
function keepDigits(_key, value, context) {
  const altered = typeof value === "number" && context?.source && context.source !== String(value);
  return altered ? Reflect.get(JSON, "rawJSON")(context.source) : value;
}
