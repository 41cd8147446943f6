import { query } from "../protocol/http.js";
import { fill, h, newId } from "../ui/dom.js";
import { text } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { button, muted } from "../ui/parts.js";
import { afterPause } from "../ui/region.js";
import { titleOf, titles } from "../work/values.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Control } from "./scalar.js" */
/** @typedef {{id: string, title: string, detail: string}} Option */

const MAX_OPTIONS = 8;
const MAX_NAMESAKES = 50;

/**
 * A combobox over the instances that the caller may read. Typed text may be an exact name, or the
 * id of an instance that the caller cannot see.
 * @param {Catalog} catalog
 * @param {string} entity
 * @param {string} id
 * @returns {Control}
 */
export function refPicker(catalog, entity, id) {
  const view = catalog.naming(entity);
  const input = h("input", { id: newId(), autocomplete: "off", value: id });
  if (view) {
    return new Picker(catalog, view, input);
  }
  const reveal = () => {
    unlisted.hidden = true;
    input.hidden = false;
    input.focus();
  };
  const unlisted = h(
    "div",
    { class: "row spread", hidden: Boolean(id) },
    muted(t("Your roles have no list to choose from.")),
    button(t("I was given an id"), reveal, "small"),
  );
  input.hidden = !id;
  return { element: h("div", {}, unlisted, input), input, read: () => input.value || undefined };
}

/**
 * The instances that have exactly this title or id, whatever the title's letter case.
 * @param {Catalog} catalog
 * @param {ProjectionEntry} view
 * @param {string} name
 */
export async function idsNamed(catalog, view, name) {
  const { entity, projection } = view;
  const title = titleColumn(catalog, view);
  const isText = title?.type === "string";
  /** @type {FieldTest[]} */
  const tests = [{ field: "id", op: "eq", value: name }];
  if (isText) {
    tests.push({ field: title.name, op: "startsWith", value: name.split(" · ")[0] ?? "" });
  } else if (title?.type === "integer" && /^\d{1,15}$/.test(name)) {
    tests.push({ field: title.name, op: "eq", value: Number(name) });
  }
  const { rows } = await query({
    entity,
    projection,
    filter: { or: tests },
    sort: isText ? [{ field: title.name, dir: "asc" }] : undefined,
    page: { limit: MAX_NAMESAKES, countUpTo: 0 },
  });
  const folded = (/** @type {string} */ each) => each.normalize().toLowerCase();
  return rows
    .filter(
      (row) => row.id === name || folded(titleOf(catalog.entity(entity), row)) === folded(name),
    )
    .map(({ id }) => id);
}

/** @param {ProjectionEntry} view */
const textColumns = ({ fields }) =>
  fields.filter(({ name, type }) => type === "string" && name !== "id");

/**
 * The entity's title, or else the first text that the projection shows.
 * @param {Catalog} catalog
 * @param {ProjectionEntry} view
 */
export const titleColumn = (catalog, view) =>
  view.fields.find(({ name }) => name === catalog.entity(view.entity)?.title) ??
  textColumns(view)[0];

class Picker {
  #list = h("ul", { id: newId(), role: "listbox", "aria-label": t("Matches"), tabindex: -1 });
  /** @type {Option[]} */
  #options = [];
  #active = -1;
  #turn = 0;
  /** @type {string | undefined} */
  #picked;
  /** @type {string | undefined} the one that has the typed name */
  #named;

  /**
   * @param {Catalog} catalog
   * @param {ProjectionEntry} view
   * @param {HTMLInputElement} input
   */
  constructor(catalog, view, input) {
    this.entity = catalog.requireEntity(view.entity);
    this.catalog = catalog;
    this.view = view;
    this.input = input;
    this.element = h("div", { class: "picker" }, input, this.#list);
    input.role = "combobox";
    input.ariaAutoComplete = "list";
    input.placeholder = t("Search");
    input.setAttribute("aria-controls", this.#list.id);
    this.#offer([]);

    const searchSoon = afterPause(() => this.#search(), 150);
    input.addEventListener("input", () => {
      this.#picked = this.#named = undefined;
      this.#highlight(-1);
      searchSoon();
    });
    input.addEventListener("click", () => this.#search());
    input.addEventListener("keydown", (event) => this.#press(/** @type {KeyboardEvent} */ (event)));
    input.addEventListener("blur", () => this.#offer([]));
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
    this.#showTitle(catalog, input.value);
  }

  read = () => this.#picked ?? this.#named ?? (this.input.value.trim() || undefined);

  settle = async () => {
    const typed = this.input.value.trim();
    if (this.#picked || this.#named || !typed) {
      return undefined;
    }
    const ids = await idsNamed(this.catalog, this.view, typed);
    if (ids.length > 1) {
      return t("Several have this name. Choose one from the list.");
    }
    if (this.input.value.trim() === typed) {
      this.#named = ids[0];
    }
    return ids.length > 0 || this.view.restricted || typed === this.input.defaultValue
      ? undefined
      : t("None has this name. Choose one from the list.");
  };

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
    const { entity, projection, search } = this.view;
    const typed = this.#picked ? "" : this.input.value.trim();
    const tests = textColumns(this.view).map(({ name }) => ({
      field: name,
      op: "contains",
      value: typed,
    }));
    // With no text to search in, the first few are offered whatever was typed.
    const narrowed =
      search.length > 0 ? { search: typed } : tests.length > 0 && { filter: { or: tests } };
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
    const title = titleOf(this.entity, row);
    const searched =
      search.length > 0
        ? fields.filter(({ name }) => search.includes(name))
        : textColumns(this.view);
    const detail = searched
      .filter(({ name }) => row[name])
      .map((field) => text(field, row[field.name] ?? null))
      .filter((each) => !title.includes(each));
    return { id: row.id, title, detail: detail.join(" · ") };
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
