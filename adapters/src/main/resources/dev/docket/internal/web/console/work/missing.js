import { get, path } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { moment } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { empty } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { readInstance } from "./read-instance.js";
import { titleOf } from "./values.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/**
 * Why no projection shows an instance, and its last title if the user may know it.
 * @param {Catalog} catalog
 * @param {EntityEntry} entity
 * @param {string} id
 * @param {ActionEntry[]} actions as judged for the instance
 * @param {AsOf} [asOf]
 */
export async function whyMissing(catalog, entity, id, actions, asOf) {
  if (asOf) {
    const advice = t("It did not exist, or you may not read its past.");
    return { reason: empty(t("Nothing to show for that time"), advice) };
  }
  if (actions.some(({ available }) => available) && !catalog.auditor) {
    return {
      reason: empty(t("Not in your lists"), t("It exists, but none of your lists shows it.")),
    };
  }
  if (!catalog.auditor) {
    const advice = actions.some(({ error }) => error?.code === "NOT_FOUND")
      ? t("It was deleted, or the link is wrong.")
      : t("It was deleted, or none of your lists shows it.");
    return { reason: empty(t("Nothing to show"), advice) };
  }
  /** @type {{versions: InstanceVersion[]}} */
  const { versions } = await get(path`audit/instances/${entity.entity}/${id}`, { limit: 10 });
  const deletion = versions.find(({ kind }) => kind === "deleted");
  if (!deletion) {
    const advice =
      versions.length > 0
        ? t("The program has no list of these. The timeline has its values.")
        : t("None ever had this id.");
    return { reason: empty(t("Nothing to show"), advice) };
  }
  const { actor, at, recordId } = deletion;
  const position = versions.find(
    (version) => version.position < deletion.position && version.recordId !== recordId,
  )?.position;
  const last = position && (await readInstance(catalog, entity.entity, id, { position }));
  const reason = empty(t("Deleted"), t("By {actor}, {time}.", { actor, time: moment(at) }));
  if (last) {
    const then = href(["work", entity.entity, id], { position });
    reason.append(h("a", { href: then }, t("See it as it last was")));
  }
  return { reason, title: last ? titleOf(entity, last.row) : undefined };
}
