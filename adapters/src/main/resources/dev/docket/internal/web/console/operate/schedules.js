import { lastName, tokenLabel } from "../audit/wording.js";
import { openForm } from "../forms/form.js";
import { jobList } from "../jobs/job-pages.js";
import { get, path, Refusal } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { moment, ZONE } from "../ui/format.js";
import { t } from "../ui/messages.js";
import {
  badge,
  button,
  card,
  code,
  empty,
  facts,
  muted,
  notice,
  page,
  status,
} from "../ui/parts.js";
import { href } from "../ui/place.js";
import { rowLink, table } from "../ui/table.js";
import { absent } from "../work/values.js";
import { cronInWords } from "./cron.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Visit } from "../ui/shell.js" */

/** A firing is normally a moment late, and the browser's clock may be ahead. */
const OVERDUE_MS = 5 * 60_000;

/** @returns {Promise<Schedule[]>} */
const load = async () => (await get("schedules")).schedules;

/** @param {Visit} visit */
export async function schedulesPage({ catalog }) {
  const schedules = await load();
  const list = table(schedules, [
    {
      label: t("Schedule"),
      cell: ({ name, action }) => [
        rowLink(href(["schedules", name]), lastName(name)),
        h("p", {}, muted(tokenLabel(catalog, action))),
      ],
    },
    { label: t("When"), cell: when },
    { label: t("Next firing"), cell: next },
    { label: t("Last run"), cell: ({ lastJob }) => (lastJob ? outcome(lastJob) : absent()) },
  ]);
  return page(
    {
      title: t("Schedules"),
      above: t("Operate"),
      below: t("Each sends one action to many instances at set times."),
    },
    h("div", { class: "card" }, schedules.length > 0 ? list : empty(t("The program has none"))),
  );
}

/** @param {Visit} visit */
export async function schedulePage({ catalog, names: [name = ""] }) {
  const schedule = (await load()).find((each) => each.name === name);
  if (!schedule) {
    throw new Refusal({ code: "NOT_FOUND", message: t("The program has no such schedule.") });
  }
  const none = empty(t("No runs yet"), t("A firing that selects nothing leaves no run."));
  return page(
    {
      title: lastName(name),
      above: h("a", { href: href(["schedules"]) }, t("Schedules")),
      actions: catalog.operator && button(t("Run now…"), () => runNow(catalog, schedule)),
    },
    facts(
      [
        [t("Action"), tokenLabel(catalog, schedule.action)],
        [t("When"), when(schedule)],
        [t("Last firing"), schedule.lastAt ? moment(schedule.lastAt) : absent()],
        [t("Next firing"), next(schedule)],
      ],
      "card",
    ),
    card(t("Runs"), jobList(catalog, none, name)),
  );
}

/** @param {Schedule} schedule */
const when = ({ cron, timeZone }) => [
  cronInWords(cron) ?? code(cron),
  timeZone !== ZONE && h("p", {}, muted(t("In the time zone {zone}", { zone: timeZone }))),
];

/** @param {Schedule} schedule */
const next = ({ nextAt }) => [
  moment(nextAt),
  " ",
  Date.now() - Date.parse(nextAt) > OVERDUE_MS && badge(t("Overdue"), "warn"),
];

/** @param {BulkJob} job */
const outcome = (job) => [
  h("a", { href: href(["jobs", job.jobId]) }, moment(job.startedAt)),
  h(
    "p",
    {},
    status(job.status),
    " ",
    job.refused > 0 && badge(t("{count} refused", { count: job.refused }), "warn"),
  ),
];

/**
 * @param {Catalog} catalog
 * @param {Schedule} schedule
 */
function runNow(catalog, { name, action }) {
  const advice = t(
    "This sends “{action}” to each instance that the schedule selects now. Its firings stay as they are.",
    { action: catalog.actionLabel(action) },
  );
  return openForm(catalog, {
    purpose: JSON.stringify(["schedule", name]),
    title: t("Run now"),
    subject: lastName(name),
    route: path`schedules/${name}/run`,
    content: () => ({
      element: h("div", {}),
      request: async () => ({}),
      typed: () => undefined,
      fields: () => [],
      faults: () => new Map(),
      attempt: () => undefined,
    }),
    dryRun: async () => notice("info", advice),
    done: (/** @type {BulkJob} */ { jobId }) => (location.hash = href(["jobs", jobId])),
  });
}
