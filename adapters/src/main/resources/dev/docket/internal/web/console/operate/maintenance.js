import { h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { button, card, code, empty, facts, notice, padded, page } from "../ui/parts.js";
import { AdminJob } from "./admin-job.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Visit } from "../ui/shell.js" */

/** @param {Visit} visit */
export function maintenancePage(visit) {
  /**
   * @param {string} kind
   * @param {string} label
   * @param {string} purpose
   * @param {(job: Job) => Child} done
   */
  function task(kind, label, purpose, done) {
    const start = button(label, () => job.start(label));
    /** @type {AdminJob} */
    const job = new AdminJob(visit, kind, {
      done,
      changed: () => (start.ariaDisabled = String(job.isRunning)),
    });
    job.resume();
    return padded(h("div", { class: "row spread" }, h("p", {}, purpose), start), job.element);
  }

  const heading = {
    title: t("Maintenance"),
    above: t("Operate"),
    below: t("These span all logs and tenants. Work goes on meanwhile."),
  };
  if (!visit.catalog.admin) {
    return page(heading, h("div", { class: "card" }, empty(t("This is for administrators"))));
  }
  const rebuild = task(
    "rebuild",
    t("Rebuild the read models"),
    t("Fills every table again from the log, and then swaps it in."),
    () => notice("good", t("Rebuilt.")),
  );
  const verify = task(
    "verify",
    t("Verify the log"),
    t("Follows the hash chain, and compares the tables with the log."),
    ({ verification }) => verification && verdict(verification),
  );
  return page(heading, card(t("Rebuild"), rebuild), card(t("Verify"), verify));
}

/** @param {Verification} verification */
function verdict({ ok, events, link, findings, logs }) {
  if (!ok) {
    return notice(
      "bad",
      h("strong", {}, t("{count} finding|{count} findings", { count: findings.length })),
      findings.map(({ position, message }) =>
        h("p", {}, position != null && [t("Position {position}:", { position }), " "], message),
      ),
    );
  }
  /** @type {[string, Child][]} */
  const links = logs
    ? Object.entries(logs).map(([log, own]) => [t("Last link of {log}", { log }), code(own.link)])
    : [[t("Last link"), code(link)]];
  return notice(
    "good",
    h("strong", {}, logs ? t("Every log is intact.") : t("The log is intact.")),
    " ",
    t("{count} event was checked.|{count} events were checked.", { count: events }),
    facts(links, "compact"),
  );
}
