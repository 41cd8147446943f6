import { problemOf } from "../protocol/http.js";
import { h } from "./dom.js";
import { t } from "./messages.js";
import { button } from "./parts.js";
import { recall, remember } from "./place.js";
import { Region } from "./region.js";

/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} Sheet
 * @property {Child} content
 * @property {string | number | null} [next] the cursor of the following page
 * @property {number} [count] of items on this page
 * @property {number | string} [total]
 */

/** @typedef {{after: string, skipped: number}[]} Trail */

const PAGE_ITEMS = 25;

/** Pages through a list by its cursors, which it keeps in order to go back. */
export class Pager {
  #region = new Region();
  element = this.#region.element;

  /** @type {Trail} */
  #trail;

  /**
   * @param {(after: string | undefined) => Promise<Sheet>} load
   * @param {string} [name] under which Back and a reload find its page
   */
  constructor(load, name) {
    this.load = load;
    this.name = name && `pager ${name}`;
    this.#trail = (this.name && recall(this.name)) || [];
    this.refresh();
  }

  /**
   * Pages through a list that is already here.
   * @template Item
   * @param {Item[]} items
   * @param {(some: Item[]) => Child} draw
   * @param {string} [name]
   */
  static over(items, draw, name) {
    return new Pager(async (after) => {
      const start = Number(after ?? 0);
      const some = items.slice(start, start + PAGE_ITEMS);
      const end = start + some.length;
      const total = items.length > PAGE_ITEMS ? items.length : 0;
      return {
        content: draw(some),
        next: end < items.length ? end : null,
        count: some.length,
        total,
      };
    }, name);
  }

  restart() {
    this.#show([]);
  }

  /** @param {Trail} trail */
  #show(trail) {
    this.#trail = trail;
    if (this.name) {
      remember(this.name, trail);
    }
    this.refresh();
  }

  /** Loads the present page again. */
  refresh() {
    const trail = this.#trail;
    const { after, skipped = 0 } = trail.at(-1) ?? {};
    this.#region.show(async () => {
      const sheet = await this.load(after).catch((failure) => {
        // A cursor does not outlast some deployments.
        if (after && problemOf(failure).code === "QUERY_INVALID") {
          this.restart();
        }
        throw failure;
      });
      const { content, next, count = 0, total } = sheet;
      const following = [...trail, { after: String(next), skipped: skipped + count }];
      const paged = next != null || trail.length > 0;
      return [
        content,
        (paged || Boolean(total)) &&
          h(
            "div",
            { class: "pager" },
            h(
              "p",
              { role: "status" },
              total
                ? t("{first}–{last} of {total}", {
                    first: skipped + 1,
                    last: skipped + count,
                    total,
                  })
                : "",
            ),
            paged && this.#step(t("Previous"), trail.length > 0, trail.slice(0, -1)),
            paged && this.#step(t("Next"), next != null, following),
          ),
      ];
    });
  }

  /**
   * @param {string} label
   * @param {boolean} possible
   * @param {Trail} trail
   */
  #step(label, possible, trail) {
    const step = button(label, () => this.#show(trail), "small");
    step.disabled = !possible;
    step.dataset.keep = label;
    return step;
  }
}
