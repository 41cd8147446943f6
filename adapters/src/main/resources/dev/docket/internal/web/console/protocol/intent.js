// One intent has one idempotency key until it commits. The tab keeps the key, what was typed, and
// any request whose outcome is unknown, so all three outlast a closed form and a reload.

import { parse, post, problemOf, Refusal, rpc } from "./http.js";
import { randomText } from "./ids.js";

const PREFIX = "docket.intent ";

/**
 * @typedef {object} Entry
 * @property {string} key
 * @property {Json} [typed]
 * @property {boolean} [abandoned] whether the user stopped waiting for a request with this key
 * @property {{route: string, body?: object, label: string, method?: string}} [sent] while its outcome is unknown
 */

/** @type {Map<string, Entry>} */
const entries = new Map(
  Object.entries(sessionStorage)
    .filter(([name]) => name.startsWith(PREFIX))
    .map(([name, entry]) => [name, parse(entry)]),
);

/** @type {WeakMap<Entry, Promise<any>>} */
const inFlight = new WeakMap();

/** Says `change` when a request is sent, answered or lost. */
export const intents = new EventTarget();

/** @param {Actor} actor */
const prefixOf = ({ tenant, id }) => `${PREFIX}${JSON.stringify([tenant, id])} `;

export class Intent {
  #name;
  #entry;

  /**
   * @param {Actor} actor
   * @param {string} purpose the same whenever the user sets about the same thing
   */
  constructor(actor, purpose) {
    this.#name = prefixOf(actor) + purpose;
    this.#entry = entries.get(this.#name) ?? { key: randomText() };
    entries.set(this.#name, this.#entry);
  }

  /** @param {Actor} actor */
  static unanswered(actor) {
    const prefix = prefixOf(actor);
    return [...entries]
      .filter(([name, { sent }]) => sent && name.startsWith(prefix))
      .map(([name]) => new Intent(actor, name.slice(prefix.length)));
  }

  /** Leaves only the requests whose outcome is unknown. */
  static forgetTyping() {
    for (const [name, { sent }] of entries) {
      if (!sent) {
        entries.delete(name);
        sessionStorage.removeItem(name);
      }
    }
  }

  get typed() {
    return this.#entry.typed;
  }

  set typed(values) {
    this.#entry.typed = values;
    this.#store();
  }

  get sent() {
    return this.#entry.sent;
  }

  get abandoned() {
    return Boolean(this.#entry.abandoned);
  }

  get answer() {
    return inFlight.get(this.#entry);
  }

  /**
   * @param {string} route
   * @param {object} body without its key
   * @param {string} label what the user would call it
   * @param {string} [method] of JSON-RPC, whose params the body then is
   */
  send(route, body, label, method) {
    this.#entry.sent = { route, body, label, method };
    return this.#post(true);
  }

  sendAgain() {
    return this.#post(false);
  }

  /** The key stays, so a later request is refused if this one did commit. */
  stopWaiting() {
    this.#entry.sent = undefined;
    this.#entry.abandoned = true;
    this.#changed();
  }

  /** @param {boolean} first */
  #post(first) {
    const entry = this.#entry;
    const { sent, key } = entry;
    const { route = "", method } = sent ?? {};
    const body = { ...sent?.body, idempotencyKey: key };
    // Some routes take a key only from the header.
    const answer = (
      method ? rpc(route, method, body) : post(route, body, { "Idempotency-Key": key })
    )
      .then(
        (result) => {
          if (entries.get(this.#name) === entry) {
            entries.delete(this.#name);
            sessionStorage.removeItem(this.#name);
          }
          entry.sent = undefined;
          return result;
        },
        (failure) => {
          if (entry.sent === sent && isFinal(failure, first)) {
            entry.sent = undefined;
            if (problemOf(failure).code === "IDEMPOTENCY_REUSE") {
              Object.assign(entry, { key: randomText(), abandoned: false });
            }
          }
          throw failure;
        },
      )
      .finally(() => {
        if (inFlight.get(entry) === answer) {
          inFlight.delete(entry);
        }
        this.#changed();
      });
    inFlight.set(entry, answer);
    this.#changed();
    return answer;
  }

  #changed() {
    this.#store();
    intents.dispatchEvent(new Event("change"));
  }

  #store() {
    if (entries.get(this.#name) !== this.#entry) {
      return;
    }
    try {
      sessionStorage.setItem(this.#name, JSON.stringify(this.#entry));
    } catch {
      // Evidence can exceed the tab's quota. The key alone prevents a second commit.
      const { key, sent } = this.#entry;
      const outline = { key, sent: sent && { ...sent, body: undefined } };
      sessionStorage.setItem(this.#name, JSON.stringify(outline));
    }
  }
}

/**
 * Whether a failure shows that the request did not commit. Being turned away at the door says
 * nothing about an earlier attempt.
 * @param {unknown} failure
 * @param {boolean} first
 */
function isFinal(failure, first) {
  const { code, status = 500 } = problemOf(failure);
  if (["OVERLOADED", "UNAUTHENTICATED"].includes(code)) {
    return first;
  }
  return status < 500 || (failure instanceof Refusal && failure.recordId !== undefined);
}
