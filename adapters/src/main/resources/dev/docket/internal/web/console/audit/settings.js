import { rowEditor } from "../forms/inputs.js";
import { h } from "../ui/dom.js";
import { words } from "../ui/format.js";
import { t, translated } from "../ui/messages.js";
import { beforeAndAfter } from "./changes.js";
import { readable } from "./wording.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Child } from "../ui/dom.js" */

/**
 * A form for a program's `config`.
 * @param {Catalog} catalog
 * @param {any} blueprint as it was deployed
 * @param {JsonObject} earlier changes to start with
 */
export function settingsForm(catalog, blueprint, earlier) {
  /** @type {[string, any][]} */
  const declared = Object.entries(blueprint.config ?? {});
  const inputs = declared.map(([name, declaration]) => inputOf(name, declaration));
  const values = Object.fromEntries(declared.map(([name, { value }]) => [name, value]));
  // A control may read a value back in another spelling, which is no change.
  const untouched = rowEditor(catalog, inputs, values).read();
  const editor = rowEditor(catalog, inputs, { ...values, ...earlier });

  function changed() {
    const typed = editor.read();
    return inputs
      .filter(({ name }) => JSON.stringify(typed[name]) !== JSON.stringify(untouched[name]))
      .map((input) => ({
        input,
        value: typed[input.name] ?? (input.type === "string" ? "" : null),
      }));
  }

  return {
    element:
      inputs.length > 0 &&
      h("fieldset", { class: "settings", "aria-label": t("Settings") }, editor.element),

    changes: () => Object.fromEntries(changed().map(({ input, value }) => [input.name, value])),

    /** @returns {[string, Child][]} */
    described: () =>
      changed().map(({ input, value }) => [
        input.label,
        beforeAndAfter(values[input.name], value, (each) => readable(catalog, input, each)),
      ]),

    /** The program with the settings as they are typed. */
    program() {
      const adjusted = changed().map(({ input: { name }, value }) => [
        name,
        { ...blueprint.config[name], value },
      ]);
      return { ...blueprint, config: { ...blueprint.config, ...Object.fromEntries(adjusted) } };
    },

    /**
     * Shows each fault at the setting that it names.
     * @param {Diagnostic[]} diagnostics
     */
    blame(diagnostics) {
      for (const [name, field] of editor.fields("")) {
        field.blame(diagnostics.find(({ token }) => token === `config.${name}`)?.message);
      }
    },
  };
}

/**
 * @param {string} name
 * @param {any} declaration
 * @returns {InputEntry}
 */
const inputOf = (name, { type, label, format, choices, of, fields }) => ({
  name,
  token: `config.${name}`,
  label: label ? translated(label) : words(name),
  type,
  format,
  choices,
  required: false,
  nullable: true,
  of: of && inputOf(name, of),
  fields: fields && Object.entries(fields).map(([member, each]) => inputOf(member, each)),
});
