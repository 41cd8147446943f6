import { SYSTEM } from "../audit/wording.js";
import { reasonOf, recordLink } from "../forms/refusal.js";
import { get, path, post, problemOf } from "../protocol/http.js";
import { poll } from "../protocol/poll.js";
import { fill, h } from "../ui/dom.js";
import { moment } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { Pager } from "../ui/pager.js";
import {
  button,
  card,
  empty,
  facts,
  notice,
  padded,
  page,
  problemNotice,
  status,
  tabs,
} from "../ui/parts.js";
import { href } from "../ui/place.js";
import { rowLink, table } from "../ui/table.js";
import { toast } from "../ui/toast.js";
import { number } from "../ui/numbers.js";
import { targetLink } from "../work/values.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Visit } from "../ui/shell.js" */

const PAGE_ROWS = 25;

/** @param {Visit} visit */
export function jobsPage({ catalog }) {
  const none = empty(t("No jobs yet"), t("Start one from a list, with “Act on all…”."));
  return page(
    { title: t("Jobs"), above: t("Operate") },
    h("div", { class: "card" }, jobList(catalog, none)),
  );
}

/**
 * @param {Catalog} catalog
 * @param {Child} none
 * @param {string} [schedule] keeps only its runs
 */
export function jobList(catalog, none, schedule) {
  const pager = new Pager(async (before) => {
    /** @type {{jobs: BulkJob[], next: string | null}} */
    const { jobs, next } = await get("jobs", { schedule, before, limit: PAGE_ROWS });
    const content = table(jobs, [
      {
        label: t("Action"),
        cell: (job) => rowLink(href(["jobs", job.jobId]), catalog.actionLabel(job.action)),
      },
      { label: t("Started"), cell: (job) => byline(job) },
      { label: t("Status"), cell: (job) => status(job.status) },
      { label: t("Done"), numeric: true, cell: (job) => number(job.committed) },
      { label: t("Refused"), numeric: true, cell: (job) => number(job.refused) },
    ]);
    return { content: jobs.length > 0 ? content : none, next };
  }, "jobs");
  return pager.element;
}

/** @param {BulkJob} job */
const byline = ({ actor, startedAt }) =>
  actor === SYSTEM
    ? t("By a schedule, {time}.", { time: moment(startedAt) })
    : t("By {actor}, {time}.", { actor, time: moment(startedAt) });

/** @param {Visit} visit */
export async function jobPage({ catalog, names: [jobId = ""], settings, signal }) {
  const route = path`jobs/${jobId}`;
  /** @type {BulkJob} */
  let job = await get(route);
  const refusedOnly = settings.refusedOnly ? "true" : undefined;
  const results = resultsOf(catalog, job, refusedOnly);
  const [state, figures, trouble] = [
    h("span", { role: "status" }),
    h("div", {}),
    h("div", { role: "alert" }),
  ];
  const bar = h("progress", { "aria-label": t("Progress") });
  const cancel = button(t("Cancel the rest"), () =>
    post(`${route}/cancel`).catch((failure) => toast("bad", problemOf(failure).message)),
  );

  function draw() {
    const { total, committed, refused, skipped, error } = job;
    bar.max = Math.max(total, 1);
    bar.value = job.status === "done" ? bar.max : committed + refused + skipped;
    cancel.hidden =
      job.status !== "running" || !(catalog.operator || job.actor === catalog.actor.id);
    fill(state, status(job.status));
    fill(trouble, error && problemNotice(error));
    /** @type {[string, string | false][]} */
    const counts = [
      [t("Selected"), number(total)],
      [t("Done"), number(committed)],
      [t("Refused"), number(refused)],
      [t("Skipped"), skipped > 0 && number(skipped)],
    ];
    fill(figures, facts(counts, "figures"));
  }

  draw();
  if (job.status === "running") {
    const lost = notice("warn", t("The server did not answer. The job goes on without this page."));
    poll(() => get(route), signal, {
      answered(now) {
        job = now;
        draw();
        results.refresh();
        return job.status !== "running";
      },
      lost: () => lost.isConnected || fill(trouble, lost),
    }).catch((failure) => fill(trouble, problemNotice(problemOf(failure))));
  }
  const views = [
    { label: t("All"), to: href(["jobs", jobId]), current: !refusedOnly },
    {
      label: t("Refused"),
      to: href(["jobs", jobId], { refusedOnly: "true" }),
      current: Boolean(refusedOnly),
    },
  ];
  return page(
    {
      title: catalog.actionLabel(job.action),
      above: h("a", { href: href(["jobs"]) }, t("Jobs")),
      beside: state,
      below: byline(job),
      actions: cancel,
    },
    card(t("Progress"), figures, padded(h("div", { class: "progress" }, bar), trouble)),
    tabs(views),
    card(t("Results"), results.element),
  );
}

/**
 * @param {Catalog} catalog
 * @param {BulkJob} job
 * @param {string | undefined} refusedOnly
 */
const resultsOf = (catalog, { jobId, action, actor }, refusedOnly) =>
  new Pager(async (after) => {
    /** @type {{results: {id: string, status: string, recordId?: string, error?: Problem}[], next: string | null}} */
    const { results, next } = await get(path`jobs/${jobId}/results`, {
      after,
      refusedOnly,
      limit: PAGE_ROWS,
    });
    const mayExplain = catalog.auditor || actor === catalog.actor.id;
    const content = table(results, [
      { label: t("Instance"), cell: ({ id }) => targetLink(catalog, action, id) },
      { label: t("Outcome"), cell: (result) => status(result.status) },
      {
        label: t("Reason"),
        cell: ({ error }) => error && reasonOf(catalog, error, catalog.action(action)),
      },
      {
        label: t("Record"),
        cell: ({ recordId }) => mayExplain && recordId && recordLink(recordId),
      },
    ]);
    return { content: results.length > 0 ? content : empty(t("None")), next };
  }, "results");
