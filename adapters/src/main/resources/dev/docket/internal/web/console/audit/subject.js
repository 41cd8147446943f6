import { get, path, problemOf } from "../protocol/http.js";
import { fill, h } from "../ui/dom.js";
import { moment, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { Pager } from "../ui/pager.js";
import { button, card, empty, facts, muted } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { saveContent } from "../ui/save.js";
import { toast } from "../ui/toast.js";
import { instanceLink } from "../work/values.js";
import { members, readable } from "./wording.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Child } from "../ui/dom.js" */

/** Each page reads all of the subject's records, so a download takes few pages. */
const DOWNLOAD_PAGE = 10_000;

/**
 * @param {Catalog} catalog
 * @param {string} entity
 * @returns {ActionEntry | undefined} none unless the entity can be a subject
 */
export const eraseAction = (catalog, entity) =>
  catalog.manifest.actions.find((action) => action.entity === entity && action.kind === "erase");

/**
 * All that an erasure would take away. It reads each of the subject's records, so on an instance's
 * page it waits to be asked for.
 * @param {Catalog} catalog
 * @param {EntityEntry} entity
 * @param {string} id
 */
export function subjectReport(catalog, { entity }, id, atOnce = false) {
  const route = path`audit/subjects/${entity}/${id}`;
  const content = h("div", {});
  const load = async (/** @type {string | undefined} */ after) =>
    sheet(catalog, await get(route, { after }));
  const show = () => fill(content, new Pager(load).element);
  if (atOnce) {
    show();
  }
  const aside = h(
    "div",
    { class: "row" },
    !atOnce && button(t("Show the report"), show, "small"),
    button(t("Download the report"), () => download(route), "small"),
  );
  return eraseAction(catalog, entity) && card({ title: t("Personal data"), aside }, content);
}

/** @param {string} route */
async function download(route) {
  try {
    /** @type {SubjectReport} */
    const { next, ...report } = await get(route, { limit: DOWNLOAD_PAGE });
    for (let after = next; after;) {
      /** @type {SubjectReport} */
      const more = await get(route, { after, limit: DOWNLOAD_PAGE });
      report.records.push(...more.records);
      after = more.next;
    }
    saveContent([JSON.stringify(report, null, 2)], "personal-data.json");
  } catch (failure) {
    toast("bad", problemOf(failure).message);
  }
}

/**
 * @param {Catalog} catalog
 * @param {SubjectReport} report
 */
function sheet(catalog, { instances, records, erasedAt, next }) {
  /** @type {(heading: Child, values: Child) => Child} */
  const item = (heading, values) => h("li", {}, h("p", {}, heading), values);
  const items = [
    ...instances.map(({ entity, id, values }) =>
      item(
        t("Now in {instance}", { instance: instanceLink(catalog, entity, id) }),
        members(catalog, catalog.entity(entity)?.fields, values),
      ),
    ),
    ...records.map(({ recordId, at, values }) => {
      const time = moment(at);
      const distinct = new Map(values.map((each) => [JSON.stringify(each), each])).values();
      return item(
        recordId
          ? h("a", { href: href(["records", recordId]) }, t("Record of {time}", { time }))
          : t("Migration of {time}", { time }),
        facts(
          [...distinct].map(({ place, value }) => placed(catalog, place, value)),
          "compact mentions",
        ),
      );
    }),
  ];
  const erased = erasedAt && t("Last erased {time}.", { time: moment(erasedAt) });
  const content =
    items.length > 0
      ? [
          erased && h("p", { class: "padded" }, muted(erased)),
          h("ol", { class: "timeline padded" }, items),
        ]
      : empty(t("No personal values are held"), erased);
  return { content, next };
}

/** @type {Record<string, string>} */
const PLACES = {
  input: t("Request"),
  output: t("Answer"),
  event: t("Event"),
  effect: t("Effect"),
  evidence: t("Evidence"),
  check: t("Check"),
  migration: t("Migration"),
};

/**
 * @param {Catalog} catalog
 * @param {string} place `entity/id/field`, or a path that starts with one of `PLACES`
 * @param {Json} value
 * @returns {[string, Child]}
 */
function placed(catalog, place, value) {
  const [first = "", ...rest] = place.split("/");
  const part = PLACES[first];
  if (part) {
    const steps = rest.map((step) =>
      words(step.replace(/^(self|input)\./, "").replaceAll(".", " ")),
    );
    const shown = first === "evidence" ? t("A document") : readable(catalog, undefined, value);
    return [[part, ...steps].join(" › "), shown];
  }
  const entity = catalog.entity(first);
  const name = rest.at(-1) ?? "";
  const field = entity?.fields.find((each) => each.name === name);
  const owner = entity?.label ?? words(first.split(".").at(-1) ?? "");
  return [`${owner} › ${field?.label ?? words(name)}`, readable(catalog, field, value)];
}
