import { reasonOf } from "../forms/refusal.js";
import { post, problemOf, Refusal } from "../protocol/http.js";
import { listed } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { CellFault } from "./cells.js";
import { cellText } from "./format.js";
import { RowIds } from "./row-ids.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { CellReader } from "./cells.js" */
/** @import { SheetRow } from "./sheet.js" */
/** @typedef {SheetRow & {id: string, payload: JsonObject, faults: string[]}} ImportRow */

export const MAX_FAULTS = 25;

/** The most ids that one request for origins takes. */
const BATCH_ROWS = 250;

/** Sorts a file's rows into those that are there already, faulty ones, and batches to create. */
export class ImportCheck {
  /** @type {ImportRow[][]} */
  batches = [];
  /** @type {ImportRow[]} */
  faulty = [];
  /** @type {ImportRow[]} */
  present = [];
  /** @type {Map<string, number>} the first row that has each id or unique value */
  #claims = new Map();
  /** @type {Set<Json | undefined>} */
  #newIds = new Set();

  /**
   * @param {Catalog} catalog
   * @param {ActionEntry} action
   * @param {CellReader} reader
   * @param {string[]} columns the name of each one's input
   */
  constructor(catalog, action, reader, columns) {
    this.catalog = catalog;
    this.action = action;
    this.reader = reader;
    this.columns = columns;
    this.inputs = action.inputs.filter(({ name }) => columns.includes(name));
  }

  /**
   * @param {SheetRow[]} rows
   * @param {string} batch
   * @param {(done: number) => void} progress which may throw, to stop the check
   */
  async run(rows, batch, progress) {
    const { entity, inputs } = this.action;
    const isPersonal = inputs.some(({ personal }) => personal?.length);
    const ids = new RowIds(entity, batch, isPersonal ? (await this.#origins([])).salt : undefined);
    this.reader.expect(
      entity,
      rows.map((row) => cellText(this.#cell(row, "id"))),
    );
    for (let done = 0; done < rows.length && this.faulty.length < MAX_FAULTS; done += BATCH_ROWS) {
      progress(done);
      const part = rows.slice(done, done + BATCH_ROWS);
      for (const input of this.inputs) {
        await this.reader.prepare(
          input,
          part.map((row) => this.#cell(row, input.name)),
        );
      }
      const read = await Promise.all(part.map((row) => this.#read(row)));
      await Promise.all(read.map(async (row) => (row.id ||= await ids.next(row.payload))));
      await this.#sort(read);
    }
    this.faulty = this.faulty.sort((one, other) => one.row - other.row).slice(0, MAX_FAULTS);
    return this;
  }

  /** @param {ImportRow[]} rows */
  request(rows) {
    const commands = rows.map(({ id, payload }) => ({ action: this.action.action, id, payload }));
    return { source: "console", commands };
  }

  /**
   * @param {string[]} ids
   * @returns {Promise<{origins: Record<string, string>, salt: string}>}
   */
  #origins(ids) {
    return post("origins", { entity: this.action.entity, ids, file: "" });
  }

  /**
   * @param {SheetRow} row
   * @param {string} name
   */
  #cell({ cells }, name) {
    return cells[this.columns.indexOf(name)] ?? "";
  }

  /**
   * @param {SheetRow} row
   * @returns {Promise<ImportRow>}
   */
  async #read(row) {
    const faults = row.fault ? [row.fault] : [];
    /** @type {JsonObject} */
    const payload = {};
    for (const input of row.fault ? [] : this.inputs) {
      try {
        payload[input.name] = await this.reader.read(input, this.#cell(row, input.name));
      } catch (failure) {
        if (!(failure instanceof CellFault)) {
          throw failure;
        }
        faults.push(`${input.label}: ${failure.message}`);
      }
    }
    return { ...row, id: cellText(this.#cell(row, "id")), payload, faults };
  }

  /** @param {ImportRow[]} rows */
  async #sort(rows) {
    const { origins } = await this.#origins(rows.map(({ id }) => id));
    const fresh = [];
    for (const row of rows) {
      this.#claim(row);
      if (row.faults.length > 0) {
        this.faulty.push(row);
      } else if (Object.hasOwn(origins, row.id)) {
        this.present.push(row);
      } else {
        this.#newIds.add(row.id);
        fresh.push(row);
      }
    }
    await this.#preflight(fresh);
  }

  /**
   * No preflight sees two rows of different batches.
   * @param {ImportRow} row
   */
  #claim({ id, payload, row, faults }) {
    const entity = this.catalog.requireEntity(this.action.entity);
    const keys = entity.unique
      .filter(({ fields }) => fields.every((name) => payload[name] != null))
      .map(({ fields, caseInsensitive }) => {
        const values = JSON.stringify(fields.map((name) => payload[name]));
        const labels = this.inputs.filter(({ name }) => fields.includes(name));
        return {
          label: listed(labels.map(({ label }) => label)),
          key: `${fields} ${caseInsensitive ? values.toLowerCase() : values}`,
        };
      });
    for (const { label, key } of [{ label: t("Id"), key: `id ${id}` }, ...keys]) {
      const earlier = this.#claims.get(key);
      if (earlier) {
        faults.push(`${label}: ${t("Row {row} has the same.", { row: String(earlier) })}`);
      } else {
        this.#claims.set(key, row);
      }
    }
  }

  /**
   * A preflight stops at its first refusal, so it is repeated without each refused row.
   * @param {ImportRow[]} rows
   * @returns {Promise<void>}
   */
  async #preflight(rows) {
    if (rows.length === 0 || this.faulty.length >= MAX_FAULTS) {
      return;
    }
    const tried = this.#selfContained(rows);
    /** @type {{error?: Problem}} */
    const { error } =
      tried.length === 0
        ? {}
        : await post("actions/preflight", this.request(tried)).catch((failure) => ({
            error: problemOf(failure),
          }));
    const refused = tried[error?.details?.command ?? -1];
    if (!error) {
      this.batches.push(rows);
    } else if (["BUDGET_EXCEEDED", "TOO_LARGE"].includes(error.code) && rows.length > 1) {
      await this.#preflight(rows.slice(0, rows.length >> 1));
      await this.#preflight(rows.slice(rows.length >> 1));
    } else if (refused) {
      refused.faults.push(reasonOf(this.catalog, error, this.action));
      this.faulty.push(refused);
      await this.#preflight(rows.filter((row) => row !== refused));
    } else {
      throw new Refusal(error);
    }
  }

  /**
   * A row that refers to a new row of an earlier batch can be decided only once that one exists.
   * @param {ImportRow[]} rows
   */
  #selfContained(rows) {
    const refs = this.inputs.filter(({ to }) => to === this.action.entity);
    /** @type {Set<Json | undefined>} */
    const included = new Set();
    /** @type {(target: Json | undefined, row: number) => boolean} */
    const isAwaited = (target, row) =>
      this.#newIds.has(target) &&
      !included.has(target) &&
      Number(this.#claims.get(`id ${target}`)) < row;
    return rows.filter(
      ({ id, payload, row }) =>
        !refs.some(({ name }) => isAwaited(payload[name], row)) && included.add(id),
    );
  }
}
