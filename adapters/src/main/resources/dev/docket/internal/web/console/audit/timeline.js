import { get, path } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { moment } from "../ui/format.js";
import { Pager } from "../ui/pager.js";
import { card, code, empty, facts, muted } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { changeOf } from "./changes.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/** @import { Child } from "../ui/dom.js" */

const PAGE_VERSIONS = 15;

/**
 * Each version of an instance, newest first.
 * @param {Catalog} catalog
 * @param {EntityEntry} entity
 * @param {string} id
 */
export function timeline(catalog, entity, id) {
  /** @param {InstanceVersion} version */
  function item({ version, kind, recordId, action, recordedAs, actor, at, position, changes }) {
    const record = h("a", { href: href(["records", recordId]) }, catalog.actionLabel(action));
    const former = recordedAs && muted(" (then ", code(recordedAs), ")");
    const byline = muted(" by ", h("bdi", {}, actor), ` · ${moment(at)}`);
    const then = href(["work", entity.entity, id], { position });
    return h(
      "li",
      {},
      h(
        "div",
        { class: "row spread" },
        h("p", {}, h("strong", {}, record), former, byline),
        kind !== "deleted" && h("a", { href: then }, `View version ${version}`),
      ),
      facts(
        changes.map((change) => {
          const { label, difference } = changeOf(entity, change);
          return [label, difference];
        }),
        "compact",
      ),
    );
  }

  /** @param {InstanceMigration} migration */
  function migrated({ generation, at, values }) {
    const rows = values.map(({ field, value, source }) => {
      const { label, difference } = changeOf(entity, { field, after: value });
      return /** @type {[string, Child]} */ ([label, [difference, muted(` from ${source}`)]]);
    });
    const title = h("strong", {}, `Migrated by generation ${generation}`);
    return h("li", {}, h("p", {}, title, muted(` · ${moment(at)}`)), facts(rows, "compact"));
  }

  const pager = new Pager(async (after) => {
    /** @type {{versions: InstanceVersion[], migrations?: InstanceMigration[], next: string | null}} */
    const {
      versions,
      migrations = [],
      next,
    } = await get(path`audit/instances/${entity.entity}/${id}`, {
      after,
      limit: PAGE_VERSIONS,
    });
    const entries = [...versions, ...migrations].toSorted((a, b) => b.position - a.position);
    const list = h(
      "ol",
      { class: "timeline padded" },
      entries.map((each) => ("values" in each ? migrated(each) : item(each))),
    );
    return { content: versions.length > 0 ? list : empty("No history"), next };
  });
  const records = href(["records"], { entity: entity.entity, id });
  const aside = h("a", { href: records }, "All records, with refusals");
  return card({ title: "Timeline", aside }, pager.element);
}
