import { query } from "../protocol/http.js";
import { fill, h, newId } from "../ui/dom.js";
import { text } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { muted } from "../ui/parts.js";
import { afterPause } from "../ui/region.js";
import { titleOf, titles } from "../work/values.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Control } from "./scalar.js" */
/** @typedef {{id: string, title: string, detail: string}} Option */

const MAX_OPTIONS = 8;

/**
 * A combobox over the instances that the caller may read. Text that is not picked from the list
 * counts as an id, since a caller may name an instance that they cannot see.
 * @param {Catalog} catalog
 * @param {string} entity
 * @param {string} id
 * @returns {Control}
 */
export function refPicker(catalog, entity, id) {
  const view =
    catalog.showing(entity, catalog.entity(entity)?.title) ?? catalog.readable(entity)[0];
  const input = h("input", { id: newId(), autocomplete: "off", value: id, placeholder: t("Id") });
  return view
    ? new Picker(catalog, view, input)
    : { element: input, input, read: () => input.value || undefined };
}

class Picker {
  #list = h("ul", { id: newId(), role: "listbox", "aria-label": t("Matches"), tabindex: -1 });
  /** @type {Option[]} */
  #options = [];
  #active = -1;
  #turn = 0;
  /** @type {string | undefined} */
  #picked;

  /**
   * @param {Catalog} catalog
   * @param {ProjectionEntry} view
   * @param {HTMLInputElement} input
   */
  constructor(catalog, view, input) {
    this.entity = catalog.requireEntity(view.entity);
    this.view = view;
    this.input = input;
    this.element = h("div", { class: "picker" }, input, this.#list);
    input.role = "combobox";
    input.ariaAutoComplete = "list";
    input.placeholder = "Search, or type an id";
    input.setAttribute("aria-controls", this.#list.id);
    this.#offer([]);

    const searchSoon = afterPause(() => this.#search(), 150);
    input.addEventListener("input", () => {
      this.#picked = undefined;
      this.#highlight(-1);
      searchSoon();
    });
    input.addEventListener("click", () => this.#search());
    input.addEventListener("keydown", (event) => this.#press(/** @type {KeyboardEvent} */ (event)));
    input.addEventListener("blur", () => this.#offer([]));
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
    this.#showTitle(catalog, input.value);
  }

  read = () => this.#picked ?? (this.input.value || undefined);

  /**
   * @param {Catalog} catalog
   * @param {string} id
   */
  async #showTitle(catalog, id) {
    const known = await titles(catalog, this.view.entity, id ? [id] : []).catch(() => undefined);
    const title = known?.get(id);
    if (title && this.input.value === id) {
      this.#picked = id;
      this.input.value = title;
    }
  }

  async #search() {
    const turn = ++this.#turn;
    const { entity, projection, search, fields } = this.view;
    const typed = this.#picked ? "" : this.input.value.trim();
    const title = fields.find(({ name, type }) => name === this.entity.title && type === "string");
    const narrowed =
      search.length > 0
        ? { search: typed }
        : { filter: { field: title?.name ?? "id", op: "contains", value: typed } };
    // If the search fails, an id can still be typed, and the preflight reports the fault.
    const { rows } = await query({
      entity,
      projection,
      page: { limit: MAX_OPTIONS, countUpTo: 0 },
      ...(typed ? narrowed : {}),
    }).catch(() => ({ rows: [] }));
    if (turn === this.#turn && document.activeElement === this.input) {
      this.#offer(rows.map((row) => this.#option(row)));
    }
  }

  /** @param {Row} row */
  #option(row) {
    const { fields, search } = this.view;
    const detail = fields
      .filter(({ name }) => search.includes(name) && name !== this.entity.title && row[name])
      .map((field) => text(field, row[field.name] ?? null));
    return { id: row.id, title: titleOf(this.entity, row), detail: detail.join(" · ") };
  }

  /** @param {Option[]} options */
  #offer(options) {
    this.#turn++;
    this.#options = options;
    this.#list.hidden = options.length === 0;
    this.input.ariaExpanded = String(options.length > 0);
    fill(
      this.#list,
      options.map((option) =>
        h(
          "li",
          { id: newId(), role: "option", onclick: () => this.#pick(option) },
          h("bdi", {}, option.title),
          muted(option.detail),
        ),
      ),
    );
    this.#highlight(-1);
  }

  /** @param {number} index */
  #highlight(index) {
    this.#active = index;
    this.input.removeAttribute("aria-activedescendant");
    [...this.#list.children].forEach((item, at) => {
      item.ariaSelected = String(at === index);
      if (at === index) {
        this.input.setAttribute("aria-activedescendant", item.id);
        item.scrollIntoView({ block: "nearest" });
      }
    });
  }

  /** @param {Option} option */
  #pick(option) {
    this.#picked = option.id;
    this.input.value = option.title;
    this.#offer([]);
    this.element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const count = this.#options.length;
    const option = this.#options[this.#active];
    if (event.key === "ArrowDown" && count === 0) {
      this.#search();
    } else if (event.key === "ArrowDown") {
      this.#highlight((this.#active + 1) % count);
    } else if (event.key === "ArrowUp" && count > 0) {
      this.#highlight(this.#active < 1 ? count - 1 : this.#active - 1);
    } else if (event.key === "Enter" && option) {
      this.#pick(option);
    } else if (event.key === "Escape" && count > 0) {
      this.#offer([]);
    } else {
      return;
    }
    event.preventDefault();
  }
}
