import { get } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { Pager } from "../ui/pager.js";
import { empty, page } from "../ui/parts.js";
import { amend } from "../ui/place.js";
import { afterPause } from "../ui/region.js";
import { criteriaForm, LABELS } from "./criteria.js";
import { noMatch } from "./no-match.js";
import { recordTable } from "./record-table.js";

/** @import { Visit } from "../ui/shell.js" */
/** @import { Criteria } from "./criteria.js" */

const PAGE_RECORDS = 25;

/** @param {Visit} visit */
export const recordsPage = (visit) =>
  page(
    {
      title: t("Records"),
      above: t("Audit"),
      below: t("Every request and its outcome, newest first."),
    },
    search(visit, false),
  );

/** @param {Visit} visit */
export const ownRecordsPage = (visit) =>
  page(
    {
      title: t("My requests"),
      above: t("Audit"),
      below: t("What you have sent, with its outcome and its evidence, newest first."),
    },
    search(visit, true),
  );

/**
 * @param {Visit} visit
 * @param {boolean} own
 */
function search({ catalog, settings, signal }, own) {
  const form = criteriaForm(catalog, settings, own);
  /** @type {Criteria} */
  let asked = Object.fromEntries(Object.keys(LABELS).map((name) => [name, settings[name]]));

  const pager = new Pager(async (after) => {
    const criteria = own ? { ...asked, actor: catalog.actor.id } : asked;
    if (Boolean(criteria.entity) !== Boolean(criteria.id)) {
      const advice = t("Choose its entity, and then give its title or its id.");
      return { content: empty(t("Name one instance"), advice) };
    }
    /** @type {{records: RecordSummary[], next: string | null}} */
    const { records, next } = await get("audit/records", {
      ...criteria,
      after,
      limit: PAGE_RECORDS,
    });
    if (records.length > 0) {
      return { content: recordTable(catalog, records), next };
    }
    return { content: own ? empty(t("No records match")) : await noMatch(criteria), next };
  }, "records");

  let turn = 0;
  const searchSoon = afterPause(async () => {
    const mine = ++turn;
    const criteria = await form.read();
    if (mine === turn && !signal.aborted) {
      asked = criteria;
      amend(criteria);
      pager.restart();
    }
  });
  form.element.addEventListener("input", searchSoon);
  return h("div", { class: "card" }, form.element, pager.element);
}
