import { warningFor } from "../forms/action-form.js";
import { Draft } from "../forms/draft.js";
import { openForm } from "../forms/form.js";
import { reasonOf } from "../forms/refusal.js";
import { post, Refusal } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { notice } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { instanceName } from "../work/values.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/**
 * Asks for an action's inputs, shows a dry run, and starts it as a job.
 * @param {Catalog} catalog
 * @param {ActionEntry} action
 * @param {object} rows a projection, with a filter or a search
 * @param {string} subject
 */
export function startJob(catalog, action, rows, subject) {
  class JobDraft extends Draft {
    /** @returns {Promise<any>} */
    async request() {
      return { action: action.action, payload: (await this.command()).payload, ...rows };
    }
  }
  return openForm(catalog, {
    purpose: JSON.stringify([action.action, rows]),
    title: action.label,
    subject,
    confirm: t("Start"),
    warning: warningFor(catalog, action),
    reviewed: true,
    route: "jobs",
    content: (typed) => new JobDraft(catalog, action, { many: true }, typed, []),
    dryRun: async (request) => verdict(catalog, action, await post("jobs/plan", request)),
    done: (/** @type {BulkJob} */ { jobId }) => (location.hash = href(["jobs", jobId])),
  });
}

/**
 * @param {Catalog} catalog
 * @param {ActionEntry} action
 * @param {{total: number, results: {id: string, error?: Problem}[]}} plan
 */
function verdict(catalog, action, { total, results }) {
  const refused = results.flatMap(({ id, error }) => (error ? { id, error } : []));
  const invalid = refused.find(({ error }) => error.code === "PAYLOAD_INVALID");
  if (invalid || total === 0) {
    throw new Refusal(invalid?.error ?? { code: "INCOMPLETE", message: t("Nothing matches") });
  }
  const counts = { total, tried: results.length, passed: results.length - refused.length };
  const summary =
    total > results.length
      ? t("This acts on {total}. Of the first {tried}, {passed} would go through.", counts)
      : t("{passed} of {total} would go through.", counts);
  const reasons = refused.map(({ id, error }) =>
    h("li", {}, instanceName(catalog, action.entity, id), ": ", reasonOf(catalog, error, action)),
  );
  return notice(
    refused.length > 0 ? "warn" : "good",
    h("p", {}, h("strong", {}, summary)),
    reasons.length > 0 && h("ul", {}, reasons),
  );
}
