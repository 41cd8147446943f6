import { get, path } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { moment, plain } from "../ui/format.js";
import { Pager } from "../ui/pager.js";
import { button, card, empty, facts } from "../ui/parts.js";
import { href } from "../ui/place.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/** @import { Child } from "../ui/dom.js" */

/**
 * All that an erasure would take away. It reads each of the subject's records, so it waits to be
 * asked for.
 * @param {Catalog} catalog
 * @param {EntityEntry} entity
 * @param {string} id
 */
export function subjectReport(catalog, entity, id) {
  const erasable = catalog.manifest.actions.some(
    (action) => action.entity === entity.entity && action.kind === "erase",
  );
  const content = h("div", {});
  const show = () => content.replaceChildren(new Pager((after) => load(entity, id, after)).element);
  const aside = button("Show the report", show, "small");
  return erasable && card({ title: "Personal data", aside }, content);
}

/**
 * @param {EntityEntry} entity
 * @param {string} id
 * @param {string | undefined} after
 */
async function load(entity, id, after) {
  /** @type {SubjectReport} */
  const report = await get(path`audit/subjects/${entity.entity}/${id}`, { after });
  const items = [
    ...report.instances.map((holder) => {
      const place = href(["work", holder.entity, holder.id]);
      const link = h("a", { href: place }, `Now in ${holder.entity} `, h("bdi", {}, holder.id));
      return item(link, Object.entries(holder.values));
    }),
    ...report.records.map(({ recordId, at, values }) =>
      item(
        recordId
          ? h("a", { href: href(["records", recordId]) }, `Record of ${moment(at)}`)
          : `Migration of ${moment(at)}`,
        values.map(({ place, value }) => [place, value]),
      ),
    ),
  ];
  const erased = report.erasedAt && `Last erased ${moment(report.erasedAt)}.`;
  const content =
    items.length > 0
      ? h("ol", { class: "timeline padded" }, items)
      : empty("No personal values are held", erased);
  return { content, next: report.next };
}

/**
 * @param {Child} heading
 * @param {[string, Json][]} values
 */
const item = (heading, values) =>
  h(
    "li",
    {},
    h("p", {}, heading),
    facts(
      values.map(([place, value]) => [place, plain(value)]),
      "compact",
    ),
  );
