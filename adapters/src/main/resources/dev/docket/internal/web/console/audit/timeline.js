import { get, path } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { moment } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { Pager } from "../ui/pager.js";
import { card, code, empty, facts, muted } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { changeOf } from "./changes.js";
import { evidenceButtons } from "./evidence.js";
import { actorName, lastName } from "./wording.js";

/** @import { Catalog } from "../protocol/catalog.js" */

const PAGE_VERSIONS = 15;

/**
 * Each version of an instance, newest first. The times are those of the log, by which "as of" goes.
 * @param {Catalog} catalog
 * @param {EntityEntry} entity
 * @param {string} id
 */
export function timeline(catalog, entity, id) {
  const hasList = catalog.readable(entity.entity).length > 0;

  /** @param {InstanceVersion} entry */
  function item(entry) {
    const { version, kind, recordId, action, recordedAs, actor, loggedAt, position } = entry;
    const record = h("a", { href: href(["records", recordId]) }, catalog.actionLabel(action));
    const name = recordedAs && lastName(recordedAs) !== lastName(action) && lastName(recordedAs);
    const byline = t("by {actor} · {time}", { actor: actorName(actor), time: moment(loggedAt) });
    const then = href(["work", entity.entity, id], { position });
    return h(
      "li",
      {},
      h(
        "div",
        { class: "row spread" },
        h(
          "p",
          {},
          h("strong", {}, record),
          muted(" ", name && [t("(then “{name}”)", { name }), " "], byline),
        ),
        hasList &&
          ["created", "changed"].includes(kind) &&
          h("a", { href: then }, t("View version {version}", { version })),
      ),
      facts(
        entry.changes.map((change) => changeOf(catalog, entity, change)),
        "compact",
      ),
      evidenceButtons(entry),
    );
  }

  /** @param {InstanceMigration} migration */
  function migrated({ generation, at, values }) {
    const title = h("strong", {}, t("Migrated by generation {generation}", { generation }));
    return h(
      "li",
      {},
      h("p", {}, title, muted(` · ${moment(at)}`)),
      facts(
        values.map(({ field, value, source }) => {
          const [label, difference] = changeOf(catalog, entity, { field, after: value });
          return [label, [difference, " ", muted(t("from {source}", { source: code(source) }))]];
        }),
        "compact",
      ),
    );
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
    return { content: versions.length > 0 ? list : empty(t("No history")), next };
  }, "timeline");
  const records = href(["records"], { entity: entity.entity, id });
  const aside = h("a", { href: records }, t("All records, with refusals"));
  return card({ title: t("Timeline"), aside }, pager.element);
}
