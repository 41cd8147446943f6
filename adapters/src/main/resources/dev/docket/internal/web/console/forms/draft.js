import { h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { evidenceField } from "./evidence.js";
import { Field } from "./field.js";
import { uploaded } from "./file.js";
import { rowEditor } from "./inputs.js";
import { refPicker } from "./ref-picker.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Subject } from "./action-form.js" */

/** The controls of an action's form, and the command that they now amount to. */
export class Draft {
  /**
   * @param {Catalog} catalog
   * @param {ActionEntry} action
   * @param {Subject} subject
   */
  constructor(catalog, action, { row, id = row?.id, given = {} }) {
    const entity = catalog.requireEntity(action.entity);
    this.action = action;
    this.id = id;
    this.row = row;
    this.picker =
      id || action.kind === "create" ? undefined : refPicker(catalog, entity.entity, "");
    this.target =
      this.picker && new Field({ label: entity.label, note: t("Required") }, this.picker);
    this.stored = entity.fields
      .filter(
        ({ facet, computed }) => action.kind === "update" && facet === action.facet && !computed,
      )
      .map(({ name }) => name);
    const known = Object.entries(row ?? {}).filter(([name]) => this.stored.includes(name));
    this.payload = rowEditor(catalog, action.inputs, { ...Object.fromEntries(known), ...given });
    this.atFirst = this.payload.read();
    this.evidence = action.evidence.map(evidenceField);
    const unread = action.inputs.filter(
      ({ name }) => this.stored.includes(name) && !Object.hasOwn(row ?? {}, name),
    );
    this.element = h(
      "div",
      { class: "inputs" },
      this.target?.element,
      this.payload.element,
      this.evidence.map(({ field }) => field.element),
      unread.length > 0 &&
        h(
          "p",
          { class: "help" },
          `You may not read ${unread.map(({ label }) => label).join(", ")}. Left empty, they keep their values.`,
        ),
    );
  }

  targetId() {
    return this.id ?? this.picker?.read()?.toString();
  }

  async command() {
    await uploaded(this.element);
    const { action, kind } = this.action;
    const documents = this.evidence.map(async ({ name, read }) => [name, await read()]);
    return {
      action,
      id: this.targetId(),
      // Update and delete depend on the version that the user saw. Other actions have their own
      // rules.
      ifVersion: kind === "update" || kind === "delete" ? this.row?.version : undefined,
      payload: this.#payload(),
      evidence: Object.fromEntries(await Promise.all(documents)),
    };
  }

  /** An update sends only the fields that changed, with null for one that was emptied. */
  #payload() {
    return Object.fromEntries(
      Object.entries(this.payload.read()).map(([name, value]) => {
        if (!this.stored.includes(name)) {
          return [name, value];
        }
        const isUnchanged = JSON.stringify(value) === JSON.stringify(this.atFirst[name]);
        return [name, isUnchanged ? undefined : (value ?? null)];
      }),
    );
  }

  /** @param {string | undefined} path */
  field(path) {
    return this.payload.fields("").find(([each]) => each === path)?.[1];
  }

  /** In the order that they are shown. */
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
      this.field(fault.field) ?? (fault.field === "id" ? this.target : undefined),
      fault.message,
    ]);
    const named =
      this.evidence.find(({ name }) => name === details?.evidence)?.field ??
      this.field(remedies?.find(({ type }) => type === "edit")?.field) ??
      this.field(this.action.inputs.find((input) => input.token === token)?.name) ??
      (code === "NOT_FOUND" ? this.target : undefined);
    if (found.length === 0) {
      found.push([named, message]);
    }
    return new Map(found.flatMap(([field, text]) => (field ? [[field, text]] : [])));
  }
}
