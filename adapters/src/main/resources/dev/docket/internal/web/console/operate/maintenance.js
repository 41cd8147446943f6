import { get, path, post } from "../protocol/http.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { button, card, code, muted, notice, padded, page, problemNotice } from "../ui/parts.js";
import { Region } from "../ui/region.js";

const POLL_MS = 400;

export const maintenancePage = () =>
  page(
    {
      title: "Maintenance",
      above: "Operate",
      below: "These span all logs and tenants. Work goes on meanwhile.",
    },
    card(
      "Rebuild",
      job(
        "rebuild",
        "Rebuild the read models",
        "Fills every table again from the log, and then swaps it in.",
      ),
    ),
    card(
      "Verify",
      job(
        "verify",
        "Verify the log",
        "Follows the hash chain, and compares the tables with the log.",
      ),
    ),
  );

/**
 * Starts a job and follows it. The tab remembers its id, so the user may leave and come back.
 * @param {string} kind
 * @param {string} label
 * @param {string} purpose
 */
function job(kind, label, purpose) {
  const key = `docket.job.${kind}`;
  const progress = new Region();
  const running = () => progress.element.ariaBusy || sessionStorage.getItem(key);

  /** @param {() => Promise<Job>} ask */
  function follow(ask) {
    progress.show(async () => {
      const now = await ask().finally(() => sessionStorage.removeItem(key));
      if (now.state === "running") {
        sessionStorage.setItem(key, now.jobId);
        setTimeout(() => progress.element.isConnected && watch(now.jobId), POLL_MS);
      }
      return [bar(now, label), now.state !== "running" && h("div", { role: "alert" }, ending(now))];
    });
  }

  const watch = (/** @type {string} */ jobId) => follow(() => get(path`admin/jobs/${jobId}`));
  const earlier = sessionStorage.getItem(key);
  if (earlier) {
    watch(earlier);
  }
  const start = button(label, () => running() || follow(() => post(`admin/jobs/${kind}`)));
  return padded(h("div", { class: "row spread" }, h("p", {}, purpose), start), progress.element);
}

/**
 * @param {Job} job
 * @param {string} label
 */
const bar = ({ position, head }, label) =>
  h(
    "div",
    { class: "progress" },
    h("progress", { max: Math.max(head, 1), value: position, "aria-label": label }),
    muted(`${position} of ${counted(head, "event")}`),
  );

/** @param {Job} job */
function ending({ error, verification }) {
  if (error) {
    return problemNotice(error);
  }
  if (!verification) {
    return notice("good", "Rebuilt.");
  }
  const { ok, link, findings, logs } = verification;
  if (ok && logs) {
    return notice(
      "good",
      Object.entries(logs).map(([name, log]) =>
        h("p", {}, `The log ${name} is intact. Its last link is `, code(log.link)),
      ),
    );
  }
  return ok
    ? notice("good", "The log is intact. Its last link is ", code(link))
    : notice(
        "bad",
        h("strong", {}, counted(findings.length, "finding")),
        findings.map(({ position, message }) =>
          h("p", {}, position != null && `Position ${position}: `, message),
        ),
      );
}
