import { get, path } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { empty } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { LABELS } from "./criteria.js";

/** @import { Criteria } from "./criteria.js" */

const SAMPLED_RECORDS = 200;
const MAX_SUGGESTIONS = 5;

/**
 * Says that a search found nothing, and links to the nearest searches that find something.
 * @param {Criteria} asked
 */
export async function noMatch(asked) {
  const { from, to, actor, correlationId } = asked;
  if (from && to && Date.parse(from) > Date.parse(to)) {
    return empty(t("No records match"), t("“From” is later than “Until”."));
  }
  const given = Object.entries(LABELS).filter(([name]) => asked[name] && name !== "entity");
  const [record, ...others] = await Promise.all([
    correlationId && recordWithId(correlationId),
    ...given.map(([name, label]) => nearest(asked, name, label)),
  ]);
  const advice =
    (actor || correlationId) && t("An actor and an id must match whole, letter case included.");
  const message = empty(t("No records match"), advice);
  const links = [record, ...others.flat()].filter(Boolean).map((link) => h("li", {}, link));
  message.append(h("ul", { class: "suggestions" }, links));
  return message;
}

/** @param {string} id an error's id is its record's */
const recordWithId = (id) =>
  get(path`actions/records/${id}/explain`).then(
    () => h("a", { href: href(["records", id]) }, t("Open the record that has this id")),
    () => undefined,
  );

/**
 * What the search finds without one criterion, and the like values of it among those records.
 * @param {Criteria} asked
 * @param {string} name
 * @param {string} label
 */
async function nearest(asked, name, label) {
  const rest = { ...asked, [name]: undefined, ...(name === "id" && { entity: undefined }) };
  const isText = name === "actor" || name === "correlationId";
  /** @type {{records: RecordSummary[]}} */
  const { records } = await get("audit/records", { ...rest, limit: isText ? SAMPLED_RECORDS : 1 });
  const typed = folded(asked[name] ?? "");
  const alike = [...new Set(isText ? records.map((record) => record[name]) : [])].filter(
    (value) => folded(value).includes(typed) || typed.includes(folded(value)),
  );
  /** @type {(criteria: Criteria, text: string) => HTMLElement} */
  const link = (criteria, text) => h("a", { href: href(["records"], criteria) }, text);
  return [
    ...alike
      .slice(0, MAX_SUGGESTIONS)
      .map((value) => link({ ...rest, [name]: value }, t("Did you mean “{value}”?", { value }))),
    records.length > 0 && link(rest, t("Search without “{criterion}”", { criterion: label })),
  ];
}

/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
