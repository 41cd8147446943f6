import { recordPage } from "./audit/record.js";
import { ownRecordsPage, recordsPage } from "./audit/records.js";
import { replayPage } from "./audit/replay.js";
import { jobPage, jobsPage } from "./jobs/job-pages.js";
import { clusterPage, clustersPage } from "./operate/clusters.js";
import { deploymentsPage } from "./operate/deployments.js";
import { effectsPage } from "./operate/effects.js";
import { logsPage } from "./operate/logs.js";
import { maintenancePage } from "./operate/maintenance.js";
import { programPage } from "./operate/program.js";
import { schedulePage, schedulesPage } from "./operate/schedules.js";
import { handlesSubjects, subjectPage, subjectsPage } from "./operate/subjects.js";
import { t } from "./ui/messages.js";
import { href } from "./ui/place.js";
import { instancePage } from "./work/instance.js";
import { listPage } from "./work/list.js";

/** @import { Catalog } from "./protocol/catalog.js" */
/** @import { Page, Pages } from "./ui/shell.js" */

/** @type {Record<string, Page>} by a place's first segment, with a star for each further one */
const ROUTES = {
  "work/*": listPage,
  "work/*/*": instancePage,
  jobs: jobsPage,
  "jobs/*": jobPage,
  records: recordsPage,
  "records/*": recordPage,
  requests: ownRecordsPage,
  replay: replayPage,
  program: programPage,
  deployments: deploymentsPage,
  clusters: clustersPage,
  "clusters/*": clusterPage,
  effects: effectsPage,
  schedules: schedulesPage,
  "schedules/*": schedulePage,
  subjects: subjectsPage,
  "subjects/*/*": subjectPage,
  logs: logsPage,
  maintenance: maintenancePage,
};

/**
 * The menu offers only what the caller's roles allow. The server decides each request anyway.
 * @param {Catalog} catalog
 * @returns {Pages}
 */
export function pages(catalog) {
  const { auditor, operator, admin } = catalog;
  const actsOnMany = catalog.capabilities.actions.some(({ kind }) => kind !== "create");
  const hasSchedules = catalog.manifest.modules.some(({ schedules }) => schedules.length > 0);
  /** @type {(shown: boolean, label: string, name: string) => Pages["menu"][string]} */
  const link = (shown, label, name) => (shown ? [{ label, icon: name, to: href([name]) }] : []);
  return {
    routes: ROUTES,
    menu: {
      [t("Work")]: catalog.capabilities.entities.map(({ entity, label }) => ({
        label,
        icon: "entity",
        to: href(["work", entity]),
      })),
      [t("Audit")]: [
        ...link(auditor, t("Records"), "records"),
        ...link(catalog.capabilities.actions.length > 0, t("My requests"), "requests"),
        ...link(auditor, t("What if"), "replay"),
      ],
      [t("Operate")]: [
        ...link(operator || auditor || actsOnMany, t("Jobs"), "jobs"),
        ...link((operator || auditor) && hasSchedules, t("Schedules"), "schedules"),
        ...link(true, t("Program"), "program"),
        ...link(admin || auditor, t("Deployments"), "deployments"),
        ...link(operator || auditor, t("Clusters"), "clusters"),
        ...link(operator || auditor, t("Effects"), "effects"),
        ...link(handlesSubjects(catalog), t("Personal data"), "subjects"),
        ...link(admin, t("Logs and tenants"), "logs"),
        ...link(admin, t("Maintenance"), "maintenance"),
      ],
    },
  };
}
