import { Refusal } from "../protocol/http.js";
import { randomId } from "../protocol/ids.js";
import { h } from "../ui/dom.js";
import { listed } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { readInstance } from "../work/read-instance.js";
import { changesBetween } from "./conflict.js";
import { evidenceField } from "./evidence.js";
import { Field } from "./field.js";
import { isUnlisted, rowEditor } from "./inputs.js";
import { refPicker } from "./ref-picker.js";
import { faultText } from "./rules.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Refreshed } from "./form.js" */

/**
 * @typedef {object} Subject
 * @property {Row} [row] the instance, as the user sees it
 * @property {string} [id] the instance, where there is no row. With neither, the form asks
 * @property {boolean} [many] whether a job chooses the instances
 * @property {JsonObject} [given] inputs to start with
 * @property {JsonObject} [fixed] inputs that are sent and not shown
 */

/** @typedef {{id?: string, payload: JsonObject}} Typing the inputs that the user changed */

/** The controls of an action's form, and the command that they now amount to. */
export class Draft {
  #newId = randomId();

  /**
   * @param {Catalog} catalog
   * @param {ActionEntry} action
   * @param {Subject} subject
   * @param {Typing} [earlier]
   */
  constructor(catalog, action, subject, earlier, evidence = action.evidence.map(evidenceField)) {
    const { row, id = row?.id, many, given = {}, fixed = {} } = subject;
    const entity = catalog.requireEntity(action.entity);
    this.catalog = catalog;
    this.action = action;
    this.subject = subject;
    this.id = id;
    this.evidence = evidence;
    this.earlier = earlier?.payload ?? {};
    const hasTarget = id || many || action.kind === "create";
    this.picker = hasTarget ? undefined : refPicker(catalog, entity.entity, earlier?.id ?? "");
    this.target =
      this.picker && new Field({ label: entity.label, note: t("Required") }, this.picker);
    this.stored = entity.fields
      .filter(
        ({ facet, computed }) => action.kind === "update" && facet === action.facet && !computed,
      )
      .map(({ name }) => name);
    const known = Object.entries(row ?? {}).filter(([name]) => this.stored.includes(name));
    const inputs = action.inputs.filter(({ name }) => !Object.hasOwn(fixed, name));
    const values = { ...Object.fromEntries(known), ...given, ...this.earlier };
    this.update =
      action.name === "create" ? catalog.standardAction(action.entity, "update") : undefined;
    this.clearable = inputs
      .filter((input) => input.default != null && !["string", "list"].includes(input.type))
      .map(({ name }) => name)
      .filter((name) => this.update?.inputs.some((input) => input.name === name && input.nullable));
    this.payload = rowEditor(catalog, inputs, values, this.clearable);
    this.atFirst = this.payload.read();
    const unread = inputs
      .filter(({ name }) => this.stored.includes(name) && !Object.hasOwn(row ?? {}, name))
      .filter((input) => !isUnlisted(catalog, input))
      .map(({ label }) => label);
    const kept = t("Left empty, these keep their values: {fields}.", { fields: listed(unread) });
    this.element = h(
      "div",
      { class: "inputs" },
      this.target?.element,
      this.payload.element,
      evidence.map(({ field }) => field.element),
      unread.length > 0 && h("p", { class: "help" }, kept),
    );
  }

  #targetId() {
    return this.id ?? this.picker?.read()?.toString();
  }

  /** @returns {Typing | undefined} */
  typed() {
    const changed = Object.entries(this.payload.read())
      .filter(([name, value]) => this.#isChanged(name, value))
      .map(([name, value]) => [name, value ?? null]);
    const id = this.picker && this.#targetId();
    return changed.length > 0 || id ? { id, payload: Object.fromEntries(changed) } : undefined;
  }

  /**
   * @param {string} name
   * @param {Json | undefined} value
   */
  #isChanged(name, value) {
    const isSame = JSON.stringify(value) === JSON.stringify(this.atFirst[name]);
    return !isSame || Object.hasOwn(this.earlier, name);
  }

  holdsFiles() {
    return this.evidence.some(({ chosen }) => chosen());
  }

  async request() {
    return { source: "console", commands: [await this.command(), ...this.clearing()] };
  }

  /** A create gives an absent field its default, so an update in the same request empties it. */
  clearing() {
    const values = this.payload.read();
    const nulls = this.clearable
      .filter((name) => values[name] === undefined)
      .map((name) => [name, null]);
    return nulls.length > 0
      ? [{ action: this.update?.action, id: this.#newId, payload: Object.fromEntries(nulls) }]
      : [];
  }

  /** @param {number} [index] the command's place in its request */
  async command(index = 0) {
    const paths = [
      ...(this.target ? [/** @type {const} */ (["id", this.target])] : []),
      ...this.payload.fields(""),
    ];
    const settled = await Promise.all(
      paths.map(async ([field, { settle }]) => ({ field, message: (await settle?.()) ?? "" })),
    );
    const fields = settled.filter(({ message }) => message);
    if (fields[0]) {
      const details = { fields, command: index };
      throw new Refusal({ code: "PAYLOAD_INVALID", message: fields[0].message, details });
    }
    const documents = this.evidence.map(async ({ name, read }) => [name, await read()]);
    return {
      action: this.action.action,
      id: this.clearing().length > 0 ? this.#newId : this.#targetId(),
      // Whatever the action, the user decided on the version that they saw.
      ifVersion: this.subject.row?.version,
      payload: this.#payload(),
      evidence: Object.fromEntries(await Promise.all(documents)),
    };
  }

  /**
   * An update sends only the fields that changed, with null for one that was emptied.
   * @returns {JsonObject}
   */
  #payload() {
    const members = Object.entries(this.payload.read()).map(([name, value]) =>
      this.stored.includes(name)
        ? [name, this.#isChanged(name, value) ? (value ?? null) : undefined]
        : [name, value],
    );
    return { ...Object.fromEntries(members), ...this.subject.fixed };
  }

  /** @returns {Promise<Refreshed>} */
  async refresh() {
    const { catalog, action, subject } = this;
    const found = subject.row && (await readInstance(catalog, action.entity, subject.row.id));
    // With no row left to read, the user goes on without a version to compare.
    const fresh = { ...subject, id: this.id, row: found?.row };
    const mine = action.kind === "update" ? this.typed()?.payload : undefined;
    return {
      changes: subject.row && (await changesBetween(catalog, subject.row, found, mine)),
      version: found?.row.version,
      rebased: () => new Draft(catalog, action, fresh, this.typed(), this.evidence),
    };
  }

  attempt() {
    const field = (/** @type {string | undefined} */ path) => this.#field(path);
    const { action, subject } = this;
    return { action, row: subject.row, id: this.#targetId(), payload: this.#payload(), field };
  }

  /** @param {string | undefined} path */
  #field(path) {
    return this.payload.fields("").find(([each]) => each === path)?.[1];
  }

  fields() {
    return [
      ...(this.target ? [this.target] : []),
      ...this.payload.fields("").map(([, field]) => field),
      ...this.evidence.map(({ field }) => field),
    ];
  }

  /**
   * The fields that a problem names, and its message for each.
   * @param {Problem} problem
   * @returns {Map<Field, string>}
   */
  faults({ code, token, message, details, remedies }) {
    /** @type {[Field | undefined, string][]} */
    const found = (details?.fields ?? []).map((fault) => [
      this.#field(fault.field) ?? (fault.field === "id" ? this.target : undefined),
      faultText(fault.field, fault.message),
    ]);
    const named =
      this.evidence.find(({ name }) => name === details?.evidence)?.field ??
      this.#field(remedies?.find(({ type }) => type === "edit")?.field) ??
      this.#field(this.action.inputs.find((input) => input.token === token)?.name) ??
      (code === "NOT_FOUND" ? this.target : undefined);
    if (found.length === 0) {
      const isUnknown = code === "NOT_FOUND" && this.target;
      const text = faultText(details?.evidence ?? "", message);
      found.push([
        named,
        isUnknown ? t("None has this name. If you were given its id, enter that.") : text,
      ]);
    }
    return new Map(found.flatMap(([field, text]) => (field ? [[field, text]] : [])));
  }
}
