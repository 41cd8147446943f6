import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Child } from "./dom.js" */

/**
 * @template Item
 * @typedef {object} Column
 * @property {string} label
 * @property {(item: Item) => Child} cell
 * @property {boolean} [numeric]
 * @property {() => void} [sort]
 * @property {string} [dir] if the table is sorted by it
 */

/**
 * At phone width each row becomes a block, and each cell shows its column's label.
 * @template Item
 * @param {Item[]} items
 * @param {Column<Item>[]} columns
 */
export function table(items, columns) {
  /** @param {Item} item */
  const row = (item) =>
    h(
      "tr",
      { onclick: followRow },
      columns.map(({ label, cell, numeric }) =>
        h("td", { class: numeric && "numeric", "data-label": label }, h("div", {}, cell(item))),
      ),
    );
  return h(
    "div",
    { class: "table" },
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, columns.map(heading))),
      h("tbody", {}, items.map(row)),
    ),
  );
}

/**
 * The link that a click anywhere on its row follows.
 * @param {string} to
 * @param {Child} text
 */
export const rowLink = (to, text) => h("a", { href: to, class: "row-link" }, text);

/** @param {MouseEvent & {target: Element, currentTarget: Element}} event */
function followRow({ target, currentTarget }) {
  if (!target.closest("a, button, input, summary") && getSelection()?.isCollapsed) {
    /** @type {HTMLElement | null} */ (currentTarget.querySelector(".row-link"))?.click();
  }
}

/**
 * @template Item
 * @param {Column<Item>} column
 */
const heading = ({ label, numeric, sort, dir }) =>
  h(
    "th",
    { scope: "col", class: numeric && "numeric", "aria-sort": dir && `${dir}ending` },
    sort
      ? h("button", { type: "button", "data-keep": label, onclick: sort }, label, dir && icon(dir))
      : label,
  );
