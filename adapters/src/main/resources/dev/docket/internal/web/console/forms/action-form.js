import { post, problemOf, randomText, Refusal } from "../protocol/http.js";
import { openDialog, submitButton } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { counted, text, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { button, notice, problemNotice } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { afterPause } from "../ui/region.js";
import { toast } from "../ui/toast.js";
import { titleOf } from "../work/values.js";
import { Draft } from "./draft.js";
import { remedyButtons } from "./remedies.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/**
 * @typedef {object} Subject
 * @property {Row} [row] the instance, as the user sees it
 * @property {string} [id] the instance, where there is no row. With neither, the form asks
 * @property {JsonObject} [given] inputs to start with
 */

/**
 * Shows an action's form until it is committed or given up.
 * @param {Catalog} catalog
 * @param {ActionEntry} action
 * @param {Subject} subject
 * @returns {Promise<{record?: ActionRecord, changed: boolean}>} `changed` if the page may be stale
 */
export function takeAction(catalog, action, subject) {
  const form = new ActionForm(catalog, action, subject);
  return new Promise((resolve) =>
    form.dialog.addEventListener("close", () => form.sending.then(() => resolve(form.outcome))),
  );
}

class ActionForm {
  /**
   * One idempotency key for the form's life. A refusal leaves it unused, and a repeat commits
   * nothing.
   */
  #key = randomText();
  #verdict = h("div", { class: "verdict", "aria-live": "polite" });
  #turn = 0;
  #edits = 0;
  #editsWhenSent = -1;
  /** @type {{record?: ActionRecord, changed: boolean}} */
  outcome = { changed: false };
  sending = Promise.resolve();

  /**
   * @param {Catalog} catalog
   * @param {ActionEntry} action
   * @param {Subject} subject
   */
  constructor(catalog, action, subject) {
    this.catalog = catalog;
    this.action = action;
    this.entity = catalog.requireEntity(action.entity);
    this.draft = new Draft(catalog, action, subject);
    // The answer to a sent request takes precedence over a preflight of the same values.
    const preflightSoon = afterPause(() => this.#edits > this.#editsWhenSent && this.#preflight());
    this.form = h(
      "form",
      { novalidate: true },
      h("div", { class: "dialog-body" }, this.draft.element),
      h(
        "div",
        { class: "dialog-end" },
        this.#verdict,
        h(
          "div",
          { class: "dialog-footer" },
          button(t("Go back"), () => this.dialog.close()),
          submitButton(
            action.label,
            ["delete", "erase"].includes(action.kind) ? "primary danger" : "primary",
          ),
        ),
      ),
    );
    this.draft.element.addEventListener("input", () => {
      this.#edits++;
      preflightSoon();
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    const name = subject.row ? titleOf(this.entity, subject.row) : subject.id;
    const below = [this.entity.label, " ", h("bdi", {}, name)];
    this.dialog = openDialog({ title: action.label, below }, this.form);
    this.#preflight();
  }

  async #preflight() {
    if (this.form.ariaBusy || !this.dialog.open) {
      return;
    }
    const turn = ++this.#turn;
    /** @type {Plan | {error: Problem}} */
    const plan = await this.draft
      .command()
      .then((command) => post("actions/preflight", { source: "console", commands: [command] }))
      .catch((failure) => ({ error: problemOf(failure) }));
    if (turn !== this.#turn) {
      return;
    }
    if (plan.error) {
      this.#refuse(plan.error, { sent: false });
    } else if ("ok" in plan) {
      this.#approve(plan);
    }
  }

  #submit() {
    if (!this.form.ariaBusy) {
      this.form.ariaBusy = "true";
      this.#turn++;
      this.#editsWhenSent = this.#edits;
      this.sending = this.#execute().finally(() => (this.form.ariaBusy = null));
    }
  }

  async #execute() {
    try {
      const commands = [await this.draft.command()];
      const request = { source: "console", idempotencyKey: this.#key, commands };
      /** @type {ActionRecord} */
      const record = await post("actions/execute", request);
      this.outcome = { record, changed: true };
      this.dialog.close();
      toast(
        "good",
        h("p", {}, h("strong", {}, `${this.action.label}: done.`), " ", why(record.recordId)),
        this.#output(record.results),
        cancelled(t("Cancelled"), record.cancelledEffects),
      );
    } catch (failure) {
      const problem = problemOf(failure);
      // The request may have committed though its answer was lost, or met another user's change.
      this.outcome.changed = true;
      this.#refuse(problem, {
        sent: true,
        recordId: failure instanceof Refusal ? failure.recordId : undefined,
      });
      if (!this.dialog.open) {
        toast("bad", `${this.action.label}: ${problem.message}`);
      }
    }
  }

  /** @param {Plan} plan */
  #approve({ explanation, results, cancelledEffects }) {
    this.draft.fields().forEach((field) => field.blame());
    const passed = `Ready: ${counted(explanation.checks.length, "check")} passed.`;
    fill(
      this.#verdict,
      notice(
        cancelledEffects ? "warn" : "good",
        h("strong", {}, passed),
        this.#output(results),
        cancelled(t("Would cancel"), cancelledEffects),
      ),
    );
  }

  /**
   * Only a sent request moves the focus, or marks a field that the user has not reached.
   * @param {Problem} problem
   * @param {{sent: boolean, recordId?: string}} attempt
   */
  #refuse(problem, { sent, recordId }) {
    const faults = this.draft.faults(problem);
    const fields = this.draft.fields();
    for (const field of fields) {
      field.touched ||= sent;
      field.blame(field.touched ? faults.get(field) : undefined);
    }
    const atFault = fields.filter((field) => faults.has(field));
    const unfinished = ["PAYLOAD_INVALID", "EVIDENCE_MISSING"].includes(problem.code);
    if (!sent && unfinished && atFault.length > 0) {
      const labels = new Set(atFault.map(({ label }) => label));
      const task = atFault.some(({ touched }) => touched) ? t("To put right") : t("Still needed");
      fill(this.#verdict, notice("info", `${task}: ${[...labels].join(", ")}`));
      return;
    }
    const remedies = remedyButtons(this.catalog, problem, {
      action: this.action,
      row: this.draft.row,
      id: this.draft.targetId(),
      field: (path) => this.draft.field(path),
      retry: () => this.#submit(),
      acted: () => {
        this.outcome.changed = true;
        (atFault[0]?.input ?? this.dialog).focus();
        this.#preflight();
      },
    });
    fill(this.#verdict, problemNotice(problem, remedies, recordId && why(recordId)));
    if (sent) {
      atFault[0]?.input.focus();
    }
  }

  /** @param {{output: JsonObject}[]} results */
  #output(results) {
    const said = Object.entries(results[0]?.output ?? {}).map(([name, value]) => {
      const field = this.entity.fields.find((each) => each.name === name);
      return `${field?.label ?? words(name)} ${value == null ? "—" : text(field, value)}`;
    });
    return said.length > 0 && h("p", {}, said.join(" · "));
  }
}

/**
 * @param {string} verb
 * @param {CancelledEffects[]} [effects]
 */
function cancelled(verb, effects = []) {
  const names = effects.map(({ name, count }) => `${words(name)} (${count})`);
  return names.length > 0 && h("p", {}, `${verb} these effects for good: ${names.join(", ")}.`);
}

/** @param {string} recordId */
const why = (recordId) => h("a", { href: href(["records", recordId]) }, t("See the record"));
