import { hex, uuid } from "../protocol/ids.js";

/**
 * Makes a row's id from its values and the number of equal rows before it, as `docket load` does.
 * Docket never reuses an id, so no row is created twice by either of them.
 */
export class RowIds {
  /** @type {Map<string, number>} */
  #counts = new Map();

  /**
   * @param {string} entity
   * @param {string} batch keeps these rows apart from equal ones of other batches
   * @param {string} [salt] if any value is personal, so that an id tells nothing about its row
   */
  constructor(entity, batch, salt) {
    this.entity = entity;
    this.batch = batch;
    this.salt = salt;
  }

  /** @param {JsonObject} payload */
  async next(payload) {
    const values = Object.entries(payload)
      .sort(([one], [other]) => (one < other ? -1 : 1))
      .map(([name, value]) => [
        name,
        typeof value === "string" ? value.replaceAll("\u00a0", " ") : value,
      ]);
    const content = JSON.stringify([this.entity, this.batch, Object.fromEntries(values)]);
    const occurrence = (this.#counts.get(content) ?? 0) + 1;
    this.#counts.set(content, occurrence);
    const id = uuid(await sha256(`${hex(await sha256(content))}/${occurrence}`));
    return this.salt ? uuid(await sha256(`${this.salt}${id}/0`)) : id;
  }
}

/** @param {string} text */
const sha256 = async (text) =>
  new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
