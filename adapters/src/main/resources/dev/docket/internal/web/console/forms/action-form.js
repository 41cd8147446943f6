import { post, Refusal } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { listed, text, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { notice } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
import { titleOf } from "../work/values.js";
import { Draft } from "./draft.js";
import { openForm } from "./form.js";
import { recordLink } from "./refusal.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Subject } from "./draft.js" */

/**
 * Shows an action's form until it is committed or given up.
 * @param {Catalog} catalog
 * @param {ActionEntry} action
 * @param {Subject} subject
 */
export function takeAction(catalog, action, subject) {
  const entity = catalog.requireEntity(action.entity);
  const { row, id = row?.id, given } = subject;
  return openForm(catalog, {
    purpose: JSON.stringify([action.action, id, given]),
    subject: [entity.label, row && titleOf(entity, row)].filter(Boolean).join(" "),
    warning: warningFor(catalog, action),
    content: (typed) => new Draft(catalog, action, subject, typed),
    ...execution(action.label, entity),
  });
}

/**
 * The parts of a task that sends commands.
 * @param {string} title
 * @param {EntityEntry} entity whose fields give the output its labels
 */
export const execution = (title, entity) => ({
  title,
  route: "actions/execute",

  /** @param {object} request */
  async dryRun(request) {
    /** @type {Plan} */
    const { error, explanation, results, cancelledEffects } = await post(
      "actions/preflight",
      request,
    );
    if (error) {
      throw new Refusal(error, undefined, explanation?.checks);
    }
    const effects = effectNames(cancelledEffects);
    return notice(
      effects ? "warn" : "good",
      h("strong", {}, t("Ready to send.")),
      output(entity, results),
      effects && h("p", {}, t("This would cancel for good: {effects}.", { effects })),
    );
  },

  /** @param {ActionRecord} record */
  done({ recordId, results, cancelledEffects }) {
    const effects = effectNames(cancelledEffects);
    const heading = h("strong", {}, t("{request}: done.", { request: title }));
    toast(
      "good",
      h("p", {}, heading, " ", recordLink(recordId)),
      output(entity, results),
      effects && h("p", {}, t("Cancelled for good: {effects}.", { effects })),
    );
  },
});

/**
 * @param {Catalog} catalog
 * @param {ActionEntry} action
 */
export function warningFor(catalog, { kind, entity }) {
  if (kind === "erase") {
    return t("This erases the personal data for good, from the history too.");
  }
  if (kind !== "delete") {
    return undefined;
  }
  /** @type {(target: string, onDelete: string) => EntityEntry[]} */
  const referrers = (target, onDelete) =>
    catalog.manifest.entities.filter(({ fields }) =>
      fields.some((field) => field.to === target && field.onDelete === onDelete),
    );
  const deleted = new Set(referrers(entity, "cascade"));
  deleted.forEach((each) => referrers(each.entity, "cascade").forEach((one) => deleted.add(one)));
  const labels = (/** @type {EntityEntry[]} */ all) => listed(all.map(({ label }) => label));
  const [cascades, cleared] = [labels([...deleted]), labels(referrers(entity, "clear"))];
  return [
    t("Deleting cannot be undone."),
    cascades && t("What belongs to it is deleted too: {entities}.", { entities: cascades }),
    cleared && t("References to it are emptied in: {entities}.", { entities: cleared }),
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {EntityEntry} entity
 * @param {{output: JsonObject}[]} results
 */
function output(entity, results) {
  const outputs = results
    .map((result) => result.output)
    .filter((each) => Object.keys(each ?? {}).length > 0);
  const members = outputs.length === 1 ? outputs[0] : undefined;
  const said = Object.entries(members ?? {}).map(([name, value]) => {
    const field = entity.fields.find((each) => each.name === name);
    return `${field?.label ?? words(name)} ${value == null ? "—" : text(field, value)}`;
  });
  return said.length > 0 && h("p", {}, said.join(" · "));
}

/** @param {CancelledEffects[]} [effects] */
const effectNames = (effects = []) =>
  listed(effects.map(({ name, count }) => `${words(name)} (${count})`));
