import { ask } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { button, labelled, select } from "../ui/parts.js";
import { startJob } from "./job-form.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @typedef {() => Pick<QueryRequest, "filter" | "search">} Matching */

/** The ticked rows of a list, and a button that acts on them, or with none on all that match. */
export class Selection {
  /** @type {Set<string>} */
  #ids = new Set();
  #act = button("", () => this.#choose());
  #untick = button(t("Untick all"), () => this.clear());
  element = h("div", { class: "row" }, this.#act, this.#untick);

  /**
   * @param {Catalog} catalog
   * @param {ProjectionEntry} view
   * @param {Matching} matching
   */
  static of(catalog, view, matching) {
    const selection = new Selection(catalog, view, matching);
    return selection.actions.length > 0 ? selection : undefined;
  }

  /**
   * @param {Catalog} catalog
   * @param {ProjectionEntry} view
   * @param {Matching} matching
   */
  constructor(catalog, view, matching) {
    this.catalog = catalog;
    this.view = view;
    this.matching = matching;
    // A job carries no evidence.
    this.actions = catalog
      .usableActions(view.entity)
      .filter(
        ({ kind, evidence }) => kind !== "create" && evidence.every((each) => each.conditional),
      )
      .sort((one, other) => Number(other.kind === "domain") - Number(one.kind === "domain"));
    this.#draw();
  }

  /** @type {(row: Row, name: string) => HTMLElement} */
  checkbox = ({ id }, name) =>
    h("input", {
      type: "checkbox",
      checked: this.#ids.has(id),
      "aria-label": t("Select {name}", { name }),
      "data-keep": `select ${id}`,
      onchange: (/** @type {{target: HTMLInputElement}} */ { target }) => {
        this.#ids[target.checked ? "add" : "delete"](id);
        this.#draw();
      },
    });

  clear() {
    this.#ids.clear();
    const boxes = this.element.closest(".card")?.querySelectorAll("td input") ?? [];
    boxes.forEach((box) => Object.assign(box, { checked: false }));
    if (document.activeElement === this.#untick) {
      this.#act.focus();
    }
    this.#draw();
  }

  #draw() {
    const count = this.#ids.size;
    this.#untick.hidden = count === 0;
    fill(this.#act, count > 0 ? t("Act on {count} selected…", { count }) : t("Act on all…"));
  }

  async #choose() {
    const ids = [...this.#ids];
    const rows =
      ids.length > 0 ? { filter: { field: "id", op: "in", value: ids } } : this.matching();
    const subject =
      ids.length > 0
        ? t("{count} selected row|{count} selected rows", { count: ids.length })
        : rows.filter || ("search" in rows && rows.search)
          ? t("All that match in “{list}”", { list: this.view.label })
          : t("Everything in “{list}”", { list: this.view.label });
    const which = select(this.actions.map(({ action, label }) => [action, label]));
    const heading = { title: t("Act on many"), below: subject, confirm: t("Continue") };
    const action =
      (await ask(heading, labelled(t("Action"), which))) && this.actions[which.selectedIndex];
    if (action) {
      await startJob(this.catalog, action, { projection: this.view.projection, ...rows }, subject);
    }
  }
}
