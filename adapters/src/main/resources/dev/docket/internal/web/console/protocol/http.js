import { renew } from "../session/grant.js";
import { authorization, token } from "../session/session.js";
import { t } from "../ui/messages.js";

/** Docket's routes lie beside the console's folder, under whatever base path it has. */
export const BASE = new URL("../../", import.meta.url);

/** @type {() => Promise<boolean>} */
let signInAgain = async () => false;

/** @type {Promise<boolean> | undefined} */
let signingIn;

/** @param {() => Promise<boolean>} ask gets a new token for the same user, if it can */
export const whenUnauthenticated = (ask) => (signInAgain = ask);

/** A failure with something to tell the user. */
export class Refusal extends Error {
  /**
   * @param {Problem} problem
   * @param {string} [recordId] if the refusal was recorded
   * @param {Check[]} [checks] of a dry run
   */
  constructor(problem, recordId, checks) {
    super(problem.message);
    this.problem = problem;
    this.recordId = recordId;
    this.checks = checks;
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
 * @param {Record<string, string>} [headers]
 */
export const post = (route, body = {}, headers) =>
  send(route, JSON.stringify(body), { headers }).then(read);

/** @param {string} route */
export const download = (route) => send(route).then((response) => response.blob().catch(noAnswer));

/**
 * @param {File} file
 * @returns {Promise<string>} its handle
 */
export async function upload(file) {
  const route = `files${queryString({ name: file.name })}`;
  return (await read(await send(route, file, { type: file.type }))).file;
}

/**
 * @param {QueryRequest} request
 * @returns {Promise<QueryRecord>}
 */
export const query = (request) =>
  post("query", request).then((answer) => (request.asOf ? answer : noteRevision(answer)));

/** @type {(revision: string) => void} */
let revisionSeen = () => {};

/** @param {typeof revisionSeen} listener is told which program gave each answer to a query */
export const whenAnswered = (listener) => (revisionSeen = listener);

/** @param {QueryRecord} answer */
export function noteRevision(answer) {
  revisionSeen(answer.revision);
  return answer;
}

/**
 * @param {string} route
 * @param {string} method
 * @param {object} [params]
 */
export async function rpc(route, method, params = {}) {
  // Only the envelope says whether a refusal may pass.
  const headers = { Prefer: "error-envelope" };
  const { result, error } = await post(route, { jsonrpc: "2.0", id: 1, method, params }, headers);
  if (error) {
    throw new Refusal({ code: "", ...error.data, message: error.message });
  }
  return result;
}

/**
 * @param {string} route
 * @param {string | File} [body]
 * @param {{type?: string, headers?: Record<string, string>, signal?: AbortSignal, once?: boolean}} options
 * `once` takes a 401 as final
 */
export async function send(route, body, { type = "application/json", headers, signal, once } = {}) {
  const attempt = () =>
    fetch(new URL(route, BASE), {
      method: body === undefined ? "GET" : "POST",
      headers: { ...headers, ...authorization(), "Content-Type": type },
      redirect: "error",
      body,
      signal,
    }).catch(noAnswer);
  if (!once) {
    await signingIn;
  }
  const sentWith = token();
  let response = await attempt();
  // A request that was turned away with 401 did nothing, so it is safe to send again.
  const isTurnedAway = () => response.status === 401 && !once;
  if (isTurnedAway() && !signingIn && (token() !== sentWith || (await renew()))) {
    response = await attempt();
  }
  if (
    isTurnedAway() &&
    (await (signingIn ??= signInAgain().finally(() => (signingIn = undefined))))
  ) {
    response = await attempt();
  }
  if (response.ok) {
    return response;
  }
  const { error, recordId } = await read(response).catch(() => ({}));
  const message = t("The server answered {status}.", { status: response.status });
  throw new Refusal(error?.code ? error : { code: "", message }, recordId);
}

/** @returns {never} */
function noAnswer() {
  throw new Refusal({ code: "", message: t("The server did not answer."), retryable: true });
}

/** @param {Response} response */
const read = (response) => response.text().then(parse, noAnswer);

/**
 * @param {string} json
 * @returns {any}
 */
export const parse = (json) => JSON.parse(json, keepDigits);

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
