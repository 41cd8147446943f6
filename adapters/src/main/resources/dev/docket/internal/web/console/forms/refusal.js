import { get, path } from "../protocol/http.js";
import { fill, h } from "../ui/dom.js";
import { choiceLabel, listed, words } from "../ui/format.js";
import { t, translated } from "../ui/messages.js";
import { button, notice } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { readInstance } from "../work/read-instance.js";
import { titleOf } from "../work/values.js";
import { remedyButtons } from "./remedies.js";
import { faultText, inputLabel } from "./rules.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Refusal } from "../protocol/http.js" */
/** @import { Field } from "./field.js" */
/** @import { Responses } from "./remedies.js" */

/**
 * @typedef {object} Attempt
 * @property {ActionEntry} action
 * @property {Row} [row]
 * @property {string} [id]
 * @property {JsonObject} [payload]
 * @property {(path: string | undefined) => Field | undefined} [field]
 */

/**
 * The reason at once, and then the instance that it concerns and the remedies.
 * @param {Catalog} catalog
 * @param {Refusal} refusal
 * @param {Attempt | undefined} attempt
 * @param {Responses} responses
 */
export function refusalNotice(catalog, refusal, attempt, responses) {
  const { problem, recordId } = refusal;
  const [subject, offers] = [h("p", {}), h("div", { class: "row" })];
  const again = !problem.code && button(t("Try again"), responses.retry, "small");
  const record = recordId && recordLink(recordId);
  fill(offers, again, record);
  failedCheck(refusal).then(async (check) => {
    const { entity, id } = check ?? {};
    const [name, remedies] = await Promise.all([
      entity && id && describe(catalog, entity, id),
      attempt && remedyButtons(catalog, problem, { ...attempt, check }, responses),
    ]);
    fill(subject, name && h("bdi", {}, name));
    offers.prepend(...(remedies ?? []));
  });
  const reason = h("p", {}, h("strong", {}, reasonOf(catalog, problem, attempt?.action)));
  return notice("bad", subject, reason, offers);
}

/** @param {string} recordId */
export const recordLink = (recordId) =>
  h("a", { href: href(["records", recordId]) }, t("See the record"));

/**
 * Docket's own messages name declarations. These are put in the program's labels instead.
 * @param {Catalog} catalog
 * @param {Problem} problem
 * @param {ActionEntry} [sent]
 */
export function reasonOf(catalog, { code, token = "", message, details }, sent) {
  const action = catalog.action(token);
  const entity = catalog.entity(token.split(".", 2).join("."));
  const key = entity?.unique.find((each) => each.token === token);
  if (code === "INVALID_TRANSITION" && action?.from) {
    const states = listed(action.from.map(choiceLabel));
    return t("“{action}” needs the state to be: {states}.", { action: action.label, states });
  }
  if (code === "ACCESS_DENIED" && action) {
    return t("You may not take the action “{action}” here.", { action: action.label });
  }
  if (code === "UNIQUE_VIOLATION" && entity && key) {
    const labels = entity.fields.filter(({ name }) => key.fields.includes(name));
    const fields = listed(labels.map(({ label }) => label));
    return t("Another has the same values in: {fields}.", { fields });
  }
  if (code === "STILL_REFERENCED" && entity) {
    return t("It cannot be deleted while it is used in: {entity}.", { entity: entity.label });
  }
  if (code === "NOT_FOUND" && sent) {
    return t("It was deleted, or never existed.");
  }
  if (details?.evidence) {
    return `${words(details.evidence)}: ${faultText(details.evidence, message)}`;
  }
  const check = /^The check '(.*)' did not pass\.$/.exec(message)?.[1];
  if (check) {
    return t("The condition “{check}” is not met.", { check: translated(check) });
  }
  const fields = details?.fields?.map(({ field, message: fault }) => {
    const written =
      code === "INVARIANT_VIOLATED" && entity?.fields.find(({ name }) => name === field);
    const label = written ? written.label : inputLabel(sent?.inputs ?? [], field);
    return `${label}: ${faultText(field, fault)}`;
  });
  return fields?.join(" ") || translated(message);
}

/**
 * @param {Refusal} refusal
 * @returns {Promise<Check | undefined>}
 */
async function failedCheck({ recordId, checks }) {
  /** @type {{checks?: Check[]}} */
  const explanation = recordId
    ? await get(path`actions/records/${recordId}/explain`).catch(() => ({}))
    : { checks };
  return explanation.checks?.findLast(({ passed }) => !passed);
}

/**
 * An instance with its states, as far as the user may read them.
 * @param {Catalog} catalog
 * @param {string} entityName
 * @param {string} id
 */
async function describe(catalog, entityName, id) {
  const entity = catalog.entity(entityName);
  const { row } = (await readInstance(catalog, entityName, id).catch(() => undefined)) ?? {};
  if (!entity || !row) {
    return undefined;
  }
  const states = entity.facets.flatMap(({ lifecycle = "" }) =>
    row[lifecycle] ? choiceLabel(String(row[lifecycle])) : [],
  );
  return [`${entity.label} ${titleOf(entity, row)}`, ...states].join(" · ");
}
