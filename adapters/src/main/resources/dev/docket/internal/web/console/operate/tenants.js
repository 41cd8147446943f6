import { get } from "../protocol/http.js";
import { ask } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { listed } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/messages.js";
import { number } from "../ui/numbers.js";
import { Pager } from "../ui/pager.js";
import { button, card, empty, labelled, muted, notice, select } from "../ui/parts.js";
import { Region } from "../ui/region.js";
import { table } from "../ui/table.js";
import { toast } from "../ui/toast.js";
import { AdminJob } from "./admin-job.js";

/** @import { Visit } from "../ui/shell.js" */

/** The directory of tenants, from which one can be moved to another log. */
export class Tenants {
  #list = new Region();
  #counts = muted();
  #search = h("input", { type: "search", "aria-label": t("Search"), placeholder: t("Search") });
  #move;
  /** @type {TenantEntry[]} */
  #tenants = [];
  /** @type {[string, Health][]} */
  #logs = [];

  /**
   * @param {Visit} visit
   * @param {() => void} moved
   */
  constructor(visit, moved) {
    this.#move = new AdminJob(visit, "move", {
      done: () => notice("good", t("The tenant has arrived. Back up both logs.")),
      changed: () => this.#move.isRunning || visit.signal.aborted || moved(),
    });
    this.#move.element.classList.add("padded");
    this.#move.resume();
    this.#search.addEventListener("input", () => this.#list.show(() => this.#rows()));
    const search = h("div", { class: "search" }, icon("search"), this.#search);
    this.cards = card(
      { title: t("Tenants"), aside: this.#counts },
      this.#move.element,
      h("div", { class: "toolbar" }, search),
      this.#list.element,
    );
  }

  /** @param {() => Promise<[string, Health][]>} logStates */
  load(logStates) {
    this.#list.show(async () => {
      [{ tenants: this.#tenants }, this.#logs] = await Promise.all([
        get("admin/tenants"),
        logStates(),
      ]);
      const counts = this.#logs.map(([log]) => {
        const count = number(this.#tenants.filter((each) => each.log === log).length);
        return t("{count} in {log}", { count, log });
      });
      fill(this.#counts, listed(counts));
      return this.#rows();
    });
  }

  #rows() {
    const typed = this.#search.value.trim().toLowerCase();
    const found = this.#tenants.filter(({ tenant }) => tenant.toLowerCase().includes(typed));
    const move = (/** @type {TenantEntry} */ entry) =>
      button(t("Move…"), () => this.#offerMove(entry), "small");
    const draw = (/** @type {TenantEntry[]} */ some) =>
      table(some, [
        { label: t("Tenant"), cell: ({ tenant }) => h("strong", {}, h("bdi", {}, tenant)) },
        { label: t("Log"), cell: ({ log }) => log },
        ...(this.#logs.length > 1 ? [{ label: t("Actions"), cell: move, numeric: true }] : []),
      ]);
    return found.length > 0
      ? Pager.over(found, draw).element
      : empty(typed ? t("Nothing matches") : t("No tenants yet"));
  }

  /** @param {TenantEntry} entry */
  async #offerMove({ tenant, log }) {
    const others = this.#logs.filter(([name, { ok }]) => ok && name !== log);
    if (this.#move.isRunning || others.length === 0) {
      toast(
        "warn",
        others.length > 0
          ? t("Wait until your last move has ended.")
          : t("No other log is working."),
      );
      return;
    }
    const to = select(others.map(([name]) => [name, name]));
    const heading = { title: t("Move {tenant}", { tenant }), confirm: t("Move") };
    const advice = t(
      "The tenant goes on working while it is copied, and waits for a moment at the end. Deployments wait until it has arrived.",
    );
    if (await ask(heading, [labelled(t("To the log"), to), h("p", {}, advice)])) {
      const label = t("Move {tenant} to {log}", { tenant, log: to.value });
      this.#move.start(label, { tenant, to: to.value });
    }
  }
}
