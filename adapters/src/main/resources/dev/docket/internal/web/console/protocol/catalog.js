import { words } from "../ui/format.js";
import { t, translated } from "../ui/messages.js";
import { get, post, Refusal, send } from "./http.js";

/** The program in force, and the part of it that the signed-in caller may use. */
export class Catalog {
  /**
   * @param {Manifest} manifest
   * @param {Manifest} capabilities
   */
  constructor(manifest, capabilities) {
    this.manifest = manifest;
    this.capabilities = capabilities;
    [manifest, capabilities].forEach(translateLabels);
    this.actor = manifest.actor;
    this.auditor = this.actor.roles.includes("docket:auditor");
    this.operator = this.actor.roles.includes("docket:operator");
    this.admin = this.actor.roles.includes("docket:admin");
    for (const { entity, fields } of capabilities.projections) {
      fields.forEach((field) => (field.label = this.#pathLabel(entity, field)));
    }
  }

  static async load() {
    const [manifest, capabilities] = await Promise.all([get("manifest"), post("capabilities")]);
    return new Catalog(manifest, capabilities);
  }

  /** @returns {Promise<Actor>} whom the present token names */
  static async actor() {
    return (await (await send("capabilities", "{}", { once: true })).json()).actor;
  }

  /**
   * A column behind a ref bears its own field's label, so two of them may both be "Name".
   * @param {string} entity
   * @param {Typed} column
   */
  #pathLabel(entity, { name, label }) {
    let owner = this.entity(entity);
    const refs = name
      .split(".")
      .slice(0, -1)
      .map((step) => {
        const ref = owner?.fields.find((field) => field.name === step);
        owner = this.entity(ref?.to);
        return ref?.label ?? step;
      });
    const midSentence = (/** @type {string} */ text) =>
      text.replace(/^\p{Lu}(?=\p{Ll})/u, (first) => first.toLowerCase());
    // A report's column has only its name for a label.
    const [first, ...rest] = [...refs, label === name ? words(name) : label];
    return [first, ...rest.map(midSentence)].join(" ");
  }

  /**
   * An old record may name an entity or an action that the program no longer has.
   * @param {string | null | undefined} name
   */
  entity(name) {
    const { entities } = this.manifest;
    return (
      entities.find((each) => each.entity === name) ??
      entities.find(({ renamedFrom }) => renamedFrom && renamedFrom === name)
    );
  }

  /** @param {string} name */
  requireEntity(name) {
    const entity = this.entity(name);
    if (!entity) {
      throw new Refusal({
        code: "NOT_FOUND",
        message: t("The program has no entity {name}.", { name }),
      });
    }
    return entity;
  }

  /** @param {string} name */
  action(name) {
    return this.manifest.actions.find((each) => each.action === name);
  }

  /** @param {string} name */
  actionLabel(name) {
    return this.action(name)?.label ?? words(name.split(".").at(-1) ?? "");
  }

  /** @param {string} name */
  moduleLabel(name) {
    return this.manifest.modules.find((each) => each.module === name)?.label ?? name;
  }

  /** @param {string} entity */
  usableActions(entity) {
    return this.capabilities.actions.filter((each) => each.entity === entity);
  }

  /**
   * @param {string} entity
   * @param {string} name `create`, `update` or `delete`
   */
  standardAction(entity, name) {
    return this.usableActions(entity).find((each) => each.name === name && each.kind === name);
  }

  /**
   * Those that show every row come first.
   * @param {string | null | undefined} entity
   */
  readable(entity) {
    return this.capabilities.projections
      .filter((each) => each.entity === entity && !each.grouped)
      .sort((one, other) => Number(one.restricted) - Number(other.restricted));
  }

  /**
   * The projections that show totals in place of rows.
   * @param {string} entity
   */
  reports(entity) {
    return this.capabilities.projections.filter((each) => each.entity === entity && each.grouped);
  }

  /**
   * A readable projection that has the field.
   * @param {string | null | undefined} entity
   * @param {string | undefined} field
   */
  showing(entity, field) {
    return this.readable(entity).find((each) => each.fields.some(({ name }) => name === field));
  }

  /**
   * The readable projection that best tells instances apart.
   * @param {string | null | undefined} entity
   */
  naming(entity) {
    return this.showing(entity, this.entity(entity)?.title) ?? this.readable(entity)[0];
  }

  /** @param {ProjectionEntry} projection */
  readsPast(projection) {
    return this.auditor || projection.history;
  }
}

/**
 * @param {any} part of a manifest
 */
export function translateLabels(part) {
  for (const [key, value] of Object.entries(part)) {
    if (key === "label" && typeof value === "string") {
      part.label = translated(value);
    } else if (value && typeof value === "object" && key !== "config" && key !== "actor") {
      translateLabels(value);
    }
  }
}
