import { problemOf, Refusal } from "../protocol/http.js";
import { Intent } from "../protocol/intent.js";
import { openDialog, submitButton } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { listed } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { button, notice } from "../ui/parts.js";
import { afterPause, later } from "../ui/region.js";
import { toast } from "../ui/toast.js";
import { unknownOutcome } from "../ui/unanswered.js";
import { reasonOf, refusalNotice } from "./refusal.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Field } from "./field.js" */
/** @import { Attempt } from "./refusal.js" */

/**
 * A form's controls, and the request that they now amount to.
 * @typedef {object} Content
 * @property {HTMLElement} element
 * @property {() => Promise<object>} request
 * @property {() => Json | undefined} typed what a later form needs in order to go on
 * @property {() => Field[]} fields in the order that they are shown
 * @property {(problem: Problem) => Map<Field, string>} faults
 * @property {(problem: Problem) => Attempt | undefined} attempt the command that was refused
 * @property {() => boolean} [holdsFiles] which `typed` cannot keep
 * @property {() => Promise<Refreshed>} [refresh] reads what it edits again
 */

/** @typedef {{changes: Child, version?: number, rebased: () => Content}} Refreshed */

/**
 * @template Answer
 * @typedef {object} Task
 * @property {string} purpose names its intent
 * @property {string} title
 * @property {string} subject what it acts on
 * @property {string} [confirm] the button's label, if not the title
 * @property {string} [warning] for what cannot be undone
 * @property {boolean} [reviewed] whether the user must see its dry run before it is sent
 * @property {string} route
 * @property {(request: any) => Promise<Answer>} [send] for what is safe to repeat without a key
 * @property {(typed: any) => Content} content
 * @property {(request: any) => Promise<Child>} dryRun throws a refusal
 * @property {(answer: Answer) => void} done
 */

/**
 * Shows a form until it is committed or given up.
 * @template Answer
 * @param {Catalog} catalog
 * @param {Task<Answer>} task
 * @returns {Promise<{answer?: Answer, changed: boolean}>} `changed` if the page may be stale
 */
export function openForm(catalog, task) {
  const form = new Form(catalog, task);
  return new Promise((resolve) =>
    form.dialog.addEventListener("close", () => form.sending.then(() => resolve(form.outcome))),
  );
}

/** @template Answer */
class Form {
  #controls = h("fieldset", { class: "stack" });
  #verdict = h("div", { class: "verdict", "aria-live": "polite" });
  #turn = 0;
  #edits = 0;
  #editsWhenSent = -1;
  #editsWhenChecked = -1;
  /** @type {{answer?: Answer, changed: boolean}} */
  outcome = { changed: false };
  sending = Promise.resolve();

  /**
   * @param {Catalog} catalog
   * @param {Task<Answer>} task
   */
  constructor(catalog, task) {
    this.catalog = catalog;
    this.task = task;
    this.intent = new Intent(catalog.actor, task.purpose);
    this.content = task.content(this.intent.typed);
    this.submit = submitButton("", task.warning ? "primary danger" : "primary");
    const back = button(t("Go back"), () => this.dialog.close());
    this.form = h(
      "form",
      { novalidate: true },
      h(
        "div",
        { class: "dialog-body" },
        task.warning && notice("warn", task.warning),
        this.#controls,
      ),
      h(
        "div",
        { class: "dialog-end" },
        this.#verdict,
        h("div", { class: "dialog-footer" }, back, this.submit),
      ),
    );
    // The answer to a sent request takes precedence over a dry run of the same values.
    const checkSoon = afterPause(() => this.#edits > this.#editsWhenSent && this.#check());
    this.#controls.addEventListener("input", () => {
      this.#edits++;
      this.#turn++;
      this.intent.typed = this.content.typed();
      // A dry run's outcome belongs to the values that it had.
      if (this.#edits === this.#editsWhenChecked + 1) {
        fill(this.#verdict, notice("info", t("Checking…")));
      }
      checkSoon();
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#send();
    });
    fill(this.#controls, this.content.element, this.intent.typed != null && this.#restored());
    // A held Enter must not confirm what cannot be undone.
    back.autofocus = Boolean(task.warning);
    const keepsTyping = () => !this.content.holdsFiles?.();
    const below = h("bdi", {}, task.subject);
    this.dialog = openDialog({ title: task.title, below, keepsTyping }, this.form);
    this.#check();
    this.intent.answer?.then(
      (answer) => this.#finish(answer),
      () => this.#check(),
    );
  }

  #restored() {
    const afresh = () => this.#use(this.task.content(undefined));
    return h(
      "div",
      { class: "row spread help" },
      t("This is what you entered earlier."),
      button(t("Start afresh"), afresh, "small"),
    );
  }

  /** @param {Content} content */
  #use(content) {
    this.content = content;
    this.intent.typed = content.typed();
    this.#edits++;
    fill(this.#controls, content.element);
    (content.fields()[0]?.input ?? this.submit).focus();
    this.#check();
  }

  /** While a request's outcome is unknown, only that same request can be sent. */
  #lock() {
    const locked = Boolean(this.intent.sent);
    this.#controls.disabled = locked;
    this.submit.disabled = locked && !this.intent.sent?.body;
    fill(this.submit, locked ? t("Send again") : (this.task.confirm ?? this.task.title));
    if (locked) {
      const stop = () => {
        this.intent.stopWaiting();
        this.#use(this.content);
      };
      const offer = h("div", { class: "row" }, button(t("Stop waiting"), stop, "small"));
      fill(this.#verdict, notice("warn", h("p", {}, unknownOutcome(this.intent)), offer));
      this.submit.focus();
    }
    return locked;
  }

  async #check() {
    if (this.form.ariaBusy || !this.dialog.open || this.#lock()) {
      return;
    }
    const turn = ++this.#turn;
    try {
      const request = await this.content.request();
      if (turn === this.#turn && this.#edits > 0) {
        // By now files are uploaded, and names have become ids.
        this.intent.typed = this.content.typed();
      }
      const verdict = await this.task.dryRun(request);
      if (turn === this.#turn) {
        this.#editsWhenChecked = this.#edits;
        this.content.fields().forEach((field) => field.blame());
        fill(this.#verdict, verdict);
      }
    } catch (failure) {
      if (turn === this.#turn) {
        this.#refuse(failure, false);
      }
    }
  }

  #send() {
    if (this.task.reviewed && !this.intent.sent && this.#editsWhenChecked !== this.#edits) {
      this.content.fields().forEach((field) => (field.touched = true));
      this.#check();
    } else if (!this.form.ariaBusy) {
      this.form.ariaBusy = "true";
      this.#turn++;
      this.#editsWhenSent = this.#edits;
      fill(this.#verdict, notice("info", t("Sending…")));
      this.sending = this.#execute().finally(() => (this.form.ariaBusy = null));
    }
  }

  async #execute() {
    const { route, title, subject } = this.task;
    try {
      const request = this.intent.sent ? undefined : await this.content.request();
      // The user may have gone back while a file was still uploading.
      if (!this.dialog.open) {
        return;
      }
      this.submit.focus();
      this.#controls.disabled = true;
      const answer = request
        ? (this.task.send?.(request) ?? this.intent.send(route, request, `${title} · ${subject}`))
        : this.intent.sendAgain();
      this.#finish(await answer);
    } catch (failure) {
      this.outcome.changed = true;
      if (!this.#lock()) {
        this.#refuse(failure, true);
        if (!this.dialog.open) {
          toast("bad", `${title}: ${reasonOf(this.catalog, problemOf(failure))}`);
        }
      }
    }
  }

  /** @param {Answer} answer */
  #finish(answer) {
    this.outcome = { answer, changed: true };
    this.dialog.close();
    this.task.done(answer);
  }

  /**
   * Only a sent request moves the focus, or marks a field that the user has not reached.
   * @param {unknown} failure
   * @param {boolean} sent
   */
  #refuse(failure, sent) {
    const problem = problemOf(failure);
    const faults = this.content.faults(problem);
    const fields = this.content.fields();
    for (const field of fields) {
      field.touched ||= sent;
      field.blame(field.touched ? faults.get(field) : undefined);
    }
    const atFault = fields.filter((field) => faults.has(field));
    const unfinished = ["PAYLOAD_INVALID", "EVIDENCE_MISSING"].includes(problem.code);
    if (unfinished && atFault.length > 0) {
      const labels = { fields: listed([...new Set(atFault.map(({ label }) => label))]) };
      const task = atFault.some(({ touched }) => touched)
        ? t("To put right: {fields}", labels)
        : t("Still needed: {fields}", labels);
      fill(this.#verdict, notice(sent ? "bad" : "info", task));
    } else if (problem.code === "VERSION_CONFLICT" && this.content.refresh) {
      this.outcome.changed = true;
      fill(
        this.#verdict,
        later(() => this.#conflict()),
      );
    } else if (problem.code === "INCOMPLETE") {
      fill(this.#verdict, notice("info", problem.message));
    } else if (problem.code === "IDEMPOTENCY_REUSE") {
      const text = t(
        "Your earlier attempt did go through. Send this only if you want a second one.",
      );
      fill(this.#verdict, notice("warn", text));
    } else {
      const refusal = failure instanceof Refusal ? failure : new Refusal(problem);
      const responses = {
        retry: () => (sent ? this.#send() : this.#check()),
        acted: (/** @type {ActionRecord | undefined} */ record) => this.#remedied(record),
      };
      const attempt = this.content.attempt(problem);
      fill(this.#verdict, refusalNotice(this.catalog, refusal, attempt, responses));
    }
    if (sent) {
      atFault[0]?.input.focus();
    }
  }

  async #conflict() {
    const fresh = await this.content.refresh?.();
    const goOn = () => fresh && this.#use(fresh.rebased());
    const text = this.intent.abandoned
      ? t("This has changed since you opened it, perhaps by your own earlier attempt.")
      : t("This has changed since you opened it. Nothing of yours was saved yet.");
    return notice(
      "warn",
      h("p", {}, h("strong", {}, text)),
      fresh?.changes,
      h("div", { class: "row" }, button(t("Go on with what I entered"), goOn, "small")),
    );
  }

  /**
   * The user's own remedy is no conflict.
   * @param {ActionRecord | undefined} record
   */
  async #remedied(record) {
    this.outcome.changed = true;
    const fresh = await this.content.refresh?.().catch(() => undefined);
    const result = record?.results[0];
    const isOwn = result?.id === this.content.attempt({ code: "", message: "" })?.id;
    this.#use(fresh && isOwn && fresh.version === result?.version ? fresh.rebased() : this.content);
  }
}
