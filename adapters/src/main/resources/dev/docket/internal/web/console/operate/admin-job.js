import { get, path, post, problemOf } from "../protocol/http.js";
import { poll } from "../protocol/poll.js";
import { fill, h } from "../ui/dom.js";
import { moment } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { muted, notice, problemNotice } from "../ui/parts.js";
import { progressBar } from "./progress.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Visit } from "../ui/shell.js" */
/** @typedef {{jobId: string, label: string, at: string}} Started */

/** The user's last job of one kind. The tab remembers it, so they may leave and come back. */
export class AdminJob {
  #state = h("div", { class: "stack" });
  #news = h("div", { role: "alert" });
  element = h("div", { class: "stack", hidden: true }, this.#state, this.#news);
  isRunning = false;
  #key;

  /**
   * @param {Visit} visit
   * @param {string} kind
   * @param {{done: (job: Job) => Child, changed: () => void}} listener `changed` follows `isRunning`
   */
  constructor({ catalog: { actor }, signal }, kind, listener) {
    this.kind = kind;
    this.signal = signal;
    this.listener = listener;
    this.#key = `docket.job ${JSON.stringify([actor.tenant, actor.id, kind])}`;
  }

  resume() {
    const earlier = sessionStorage.getItem(this.#key);
    if (earlier) {
      this.#follow(async () => JSON.parse(earlier));
    }
  }

  /**
   * @param {string} label
   * @param {object} [body]
   */
  start(label, body) {
    if (!this.isRunning) {
      this.#follow(async () => {
        sessionStorage.removeItem(this.#key);
        const { jobId } = await post(`admin/jobs/${this.kind}`, body);
        const started = { jobId, label, at: new Date().toJSON() };
        sessionStorage.setItem(this.#key, JSON.stringify(started));
        return started;
      });
    }
  }

  /** @param {() => Promise<Started>} begin */
  async #follow(begin) {
    this.#setRunning(true);
    this.element.hidden = false;
    fill(
      this.#state,
      h("div", { class: "progress" }, h("progress", { "aria-label": t("Loading") })),
    );
    fill(this.#news);
    try {
      const started = await begin();
      const lost = notice(
        "warn",
        t("The server did not answer. The job goes on without this page."),
      );
      await poll(() => get(path`admin/jobs/${started.jobId}`), this.signal, {
        answered: (job) => this.#draw(started, job),
        lost: () => lost.isConnected || fill(this.#news, lost),
      });
    } catch (failure) {
      const problem = problemOf(failure);
      const unsure = t("No answer came, so it may have started. Starting it again is safe.");
      sessionStorage.removeItem(this.#key);
      fill(this.#state);
      fill(this.#news, problem.code ? problemNotice(problem) : notice("warn", unsure));
    }
    this.#setRunning(false);
  }

  /**
   * @param {Started} started
   * @param {Job} job
   * @returns {boolean} whether it has ended
   */
  #draw({ label, at }, job) {
    const hasEnded = job.state !== "running";
    fill(
      this.#state,
      h("p", {}, muted(t("{job}: started {time}.", { job: label, time: moment(at) }))),
      !hasEnded && progressBar(label, job.position, job.head),
    );
    fill(this.#news, hasEnded && (job.error ? problemNotice(job.error) : this.listener.done(job)));
    return hasEnded;
  }

  /** @param {boolean} is */
  #setRunning(is) {
    this.isRunning = is;
    this.listener.changed();
  }
}
