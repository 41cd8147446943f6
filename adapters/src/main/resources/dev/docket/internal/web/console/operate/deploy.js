import { whatIf } from "../audit/what-if.js";
import { programFile } from "../forms/program-file.js";
import { problemOf, rpc } from "../protocol/http.js";
import { Intent } from "../protocol/intent.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { button, notice, problemNotice } from "../ui/parts.js";
import { here } from "../ui/place.js";
import { Region } from "../ui/region.js";
import { toast } from "../ui/toast.js";
import { unknownOutcome } from "../ui/unanswered.js";
import { deploymentCard } from "./diff.js";
import { preview } from "./preview.js";
import { followDeployment, stageBar } from "./progress.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Visit } from "../ui/shell.js" */

const WHAT_IF_DAYS = 30;
const DAY_MS = 86_400_000;

/** @type {DeployDialog | undefined} one that was sent, until its user has seen how it ended */
let unfinished;

/** @param {Actor} actor */
export function unfinishedDeployment({ tenant, id }) {
  const owner = unfinished?.visit.catalog.actor;
  return owner?.tenant === tenant && owner.id === id ? unfinished : undefined;
}

/** A program goes live only after its dry run has been shown, and only over the generation shown. */
export class DeployDialog {
  #file = programFile();
  #controls = h("fieldset", { class: "stack" });
  #outcome = new Region(h("div", { class: "region", "aria-live": "polite" }));
  #progress = h("div", { class: "stack" });
  #confirm = button(t("Deploy to all tenants"), () => this.#apply(), "primary");
  #watch = new AbortController();
  /** @type {HTMLDialogElement | undefined} */
  #dialog;
  /** @type {unknown} the program whose dry run is on show */
  #checked;
  #isPageStale = false;
  isSending = false;

  /**
   * @param {Visit} visit
   * @param {number} inForce the generation that the user has seen
   * @param {number} [earlier] the generation whose program is sent in place of a file
   */
  constructor(visit, inForce, earlier) {
    this.visit = visit;
    this.inForce = inForce;
    this.earlier = earlier;
    this.intent = new Intent(visit.catalog.actor, "deployment");
    this.title = earlier
      ? t("Roll back to generation {generation}", { generation: earlier })
      : t("Deploy a program");
    fill(this.#controls, !earlier && this.#file.element);
    this.#file.element.addEventListener("change", () => this.#check());
    this.#check();
  }

  open() {
    const back = button(t("Go back"), () => this.#dialog?.close());
    const footer = h("div", { class: "dialog-footer" }, back, this.#confirm);
    this.#dialog = openDialog({ title: this.title, keepsTyping: () => this.isSending }, [
      h(
        "div",
        { class: "dialog-body deploy" },
        this.#controls,
        this.#outcome.element,
        this.#progress,
      ),
      h("div", { class: "dialog-end" }, footer),
    ]);
    this.#dialog.addEventListener("close", () => {
      if (unfinished === this || this.#isPageStale) {
        unfinished = this.isSending ? this : undefined;
        this.#redrawPage();
      }
    });
  }

  #redrawPage() {
    if (here().path[0] === "deployments") {
      (this.#isPageStale ? this.visit.restart : this.visit.reload)();
    }
  }

  /**
   * Shows the outcome of a task, which says whether the program may now be sent.
   * @param {string} doing
   * @param {() => Promise<{content: Child, ready?: unknown}>} task
   */
  async #run(doing, task) {
    this.#watch.abort();
    const watch = (this.#watch = new AbortController());
    this.#checked = undefined;
    this.#confirm.ariaDisabled = "true";
    this.#outcome.clear();
    fill(this.#outcome.element, notice("info", doing));
    fill(this.#progress);
    followDeployment(watch.signal, (progress) => {
      fill(this.#progress, stageBar(progress));
      return false;
    });
    await this.#outcome.show(async () => {
      const { content, ready } = await task().catch(async (failure) => ({
        content: await this.#refusal(failure),
        ready: undefined,
      }));
      if (watch === this.#watch) {
        this.#checked = ready;
        this.#confirm.ariaDisabled = String(ready === undefined);
        this.#controls.disabled = Boolean(this.intent.sent);
      }
      return content;
    });
    watch.abort();
    if (watch === this.#watch) {
      fill(this.#progress);
    }
  }

  #check() {
    const { earlier, inForce: ifGeneration } = this;
    const { catalog } = this.visit;
    return this.#run(t("Checking…"), async () => {
      if (this.intent.sent) {
        return { content: this.#unanswered() };
      }
      const blueprint = earlier
        ? (await rpc("deployment", "get", { generation: earlier })).blueprint
        : await this.#file.read();
      if (blueprint === undefined) {
        return { content: null };
      }
      const dryRun = await rpc("deployment", "apply", { blueprint, ifGeneration, dryRun: true });
      const content = [preview(catalog, dryRun), catalog.auditor && this.#whatIf(blueprint)];
      return { content, ready: blueprint };
    });
  }

  /** @param {unknown} blueprint */
  #whatIf(blueprint) {
    const report = new Region();
    const since = new Date(Date.now() - WHAT_IF_DAYS * DAY_MS).toISOString();
    const offer = button(t("Try it on the last {days} days", { days: WHAT_IF_DAYS }), () =>
      report.show(() => whatIf(this.visit.catalog, { blueprint, since })),
    );
    return [h("div", { class: "row" }, offer), report.element];
  }

  #apply() {
    const params = { blueprint: this.#checked, ifGeneration: this.inForce };
    if (params.blueprint !== undefined) {
      this.#send(() => this.intent.send("deployment", params, this.title, "apply"));
    }
  }

  /** @param {() => Promise<DeploymentResult>} request */
  async #send(request) {
    unfinished = this;
    this.isSending = this.#controls.disabled = true;
    this.#confirm.ariaBusy = "true";
    await this.#run(t("Deploying… It goes on if you close this."), async () => {
      const { generation } = await request();
      unfinished = undefined;
      this.#isPageStale = true;
      const done = t("Generation {generation} is in force.", { generation });
      toast("good", done);
      return { content: notice("good", done) };
    });
    this.isSending = false;
    this.#confirm.ariaBusy = null;
    if (this.intent.sent) {
      // From here on the notice above every page stands for it.
      unfinished = undefined;
    } else if (!this.#dialog?.open) {
      if (unfinished) {
        const why = button(t("Show why"), () => this.open(), "small");
        toast("bad", h("p", {}, t("Your deployment was refused.")), why);
      }
      this.#redrawPage();
    } else if (!unfinished) {
      this.#dialog.close();
    }
  }

  #unanswered() {
    const stop = () => {
      this.intent.stopWaiting();
      this.#check();
    };
    const again = () => this.#send(() => this.intent.sendAgain());
    return notice(
      "warn",
      h("p", {}, h("strong", {}, this.intent.sent?.label), " ", unknownOutcome(this.intent)),
      h(
        "div",
        { class: "row" },
        this.intent.sent?.body && button(t("Send again"), again, "small"),
        button(t("Stop waiting"), stop, "small"),
      ),
    );
  }

  /** @param {unknown} failure */
  async #refusal(failure) {
    if (this.intent.sent) {
      return this.#unanswered();
    }
    const problem = problemOf(failure);
    const conflict = problem.code === "GENERATION_CONFLICT" && (await this.#conflict());
    // Only the stored data, or the server's state, can be different next time.
    const mayPass =
      problem.details?.diagnostics?.some(({ kind }) => kind) ?? problem.status !== 403;
    const again = mayPass && button(t("Check again"), () => this.#check(), "small");
    return conflict || problemNotice(problem, again);
  }

  async #conflict() {
    /** @type {{deployments?: Deployment[]}} */
    const { deployments = [] } = await rpc("deployment", "history").catch(() => ({}));
    const since = deployments.filter(({ generation }) => generation > this.inForce).reverse();
    const generation = since[0]?.generation;
    if (generation === undefined) {
      return null;
    }
    this.#isPageStale = true;
    const goOn = () => {
      this.inForce = generation;
      this.#check();
    };
    const offer = button(t("Compare mine with generation {generation}", { generation }), goOn);
    return [
      notice(
        "warn",
        h("p", {}, h("strong", {}, t("Another deployment came first, so yours was not made."))),
        h("p", {}, t("Yours would undo these changes, unless it has them too.")),
        h("div", { class: "row" }, offer),
      ),
      since.map((deployment) => deploymentCard(this.visit.catalog, deployment)),
    ];
  }
}
