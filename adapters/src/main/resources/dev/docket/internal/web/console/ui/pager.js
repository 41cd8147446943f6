import { h } from "./dom.js";
import { t } from "./messages.js";
import { button } from "./parts.js";
import { Region } from "./region.js";

/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} Sheet
 * @property {Child} content
 * @property {string | number | null} [next] the cursor of the following page
 * @property {number} [count] of items on this page
 * @property {number | string} [total]
 */

/** Pages through a list by its cursors, which it keeps in order to go back. */
export class Pager {
  #region = new Region();
  element = this.#region.element;

  /** @param {(after: string | undefined) => Promise<Sheet>} load */
  constructor(load) {
    this.load = load;
    this.restart();
  }

  restart() {
    this.#show([]);
  }

  /** @param {{after: string, skipped: number}[]} trail */
  #show(trail) {
    const { after, skipped = 0 } = trail.at(-1) ?? {};
    this.#region.show(async () => {
      const { content, next, count = 0, total } = await this.load(after);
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
   * @param {{after: string, skipped: number}[]} trail
   */
  #step(label, possible, trail) {
    const step = button(label, () => this.#show(trail), "small");
    step.disabled = !possible;
    step.dataset.keep = label;
    return step;
  }
}
