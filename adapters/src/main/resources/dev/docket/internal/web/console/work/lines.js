// An instance and the members of one of its collections, edited in one form and one request.

import { execution } from "../forms/action-form.js";
import { changesBetween } from "../forms/conflict.js";
import { Draft } from "../forms/draft.js";
import { openForm } from "../forms/form.js";
import { problemOf, query, Refusal } from "../protocol/http.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/messages.js";
import { button, muted } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
import { readInstance } from "./read-instance.js";
import { titleOf } from "./values.js";

/** @import { Typing } from "../forms/draft.js" */
/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Visit } from "../ui/shell.js" */

const MAX_LINES = 200;

/**
 * @typedef {object} Owner
 * @property {EntityEntry} entity
 * @property {Row} row
 * @property {EntityEntry["collections"][number]} collection
 * @property {ProjectionEntry} view of the members
 * @property {ActionEntry[]} offered the actions that the instance allows
 */

/** @typedef {{own?: Typing, lines: {id?: string, removed?: boolean, typed?: Typing}[]}} LinesTyping */
/** @typedef {{row?: Row, draft?: Draft, removal?: Draft, element: HTMLElement}} Line */

/**
 * It is offered for members that cannot be without their instance, and that the user may change.
 * @param {Visit} visit
 * @param {Owner} owner
 */
export function editLinesButton({ catalog, reload, signal }, owner) {
  const { entity, row, collection } = owner;
  const ref = catalog.entity(collection.of)?.fields.find(({ name }) => name === collection.by);
  const title = t("Edit {lines}", { lines: collection.label });
  async function edit() {
    try {
      const members = await readMembers(owner);
      const { changed } = await openForm(catalog, {
        purpose: JSON.stringify([entity.entity, row.id, collection.name]),
        subject: `${entity.label} ${titleOf(entity, row)}`,
        confirm: t("Save"),
        content: (typed) => new Lines(catalog, owner, members, typed),
        ...execution(title, entity),
      });
      return changed && !signal.aborted && reload();
    } catch (failure) {
      return toast("bad", problemOf(failure).message);
    }
  }
  const mayChange = ["update", "delete"].some((name) =>
    catalog.standardAction(collection.of, name),
  );
  const opener = button(title, edit, "small");
  opener.dataset.keep = title;
  return ref?.required && mayChange && opener;
}

/** @param {Owner} owner */
async function readMembers({ row, collection, view: { entity, projection } }) {
  const filter = { field: collection.by, op: "eq", value: row.id };
  const { rows, page } = await query({ entity, projection, filter, page: { limit: MAX_LINES } });
  if (page.next) {
    throw new Error(t("At most {count} can be edited together.", { count: MAX_LINES }));
  }
  return rows;
}

class Lines {
  #list = h("div", { class: "stack" });
  /** @type {Draft[]} those of the last request, in its order */
  #sent = [];

  /**
   * @param {Catalog} catalog
   * @param {Owner} owner
   * @param {Row[]} members
   * @param {LinesTyping} [earlier]
   */
  constructor(catalog, owner, members, earlier) {
    const { collection, offered, row } = owner;
    this.catalog = catalog;
    this.owner = owner;
    this.members = members;
    this.member = catalog.requireEntity(collection.of);
    const update = offered.find(({ name, kind }) => name === "update" && kind === name);
    this.own = update && new Draft(catalog, update, { row }, earlier?.own);
    const typed = earlier?.lines ?? [];
    /** @type {Line[]} */
    this.lines = [
      ...members.map((each) =>
        this.#line(
          each,
          typed.find(({ id }) => id === each.id),
        ),
      ),
      ...typed.filter(({ id }) => !id).map((each) => this.#line(undefined, each)),
    ];
    this.add = button([icon("plus"), t("Add")], () => this.#addLine(), "small");
    this.add.hidden = !catalog.standardAction(collection.of, "create");
    const lines = h("div", { class: "list-input" }, this.#list, this.add);
    this.element = h("div", { class: "inputs" }, this.own?.element, lines);
    fill(
      this.#list,
      this.lines.map(({ element }) => element),
    );
  }

  /**
   * @param {Row | undefined} row
   * @param {LinesTyping["lines"][number]} earlier
   */
  #line(row, { typed, removed } = {}) {
    const { catalog, member, owner } = this;
    const { by } = owner.collection;
    const action = catalog.standardAction(member.entity, row ? "update" : "create");
    const deletion = catalog.standardAction(member.entity, "delete");
    const fixed = { [by]: row ? undefined : owner.row.id };
    const draft = action && new Draft(catalog, action, { row, fixed }, typed);
    const name = row ? this.#nameOf(row) : t("New");
    const note = muted(t("Will be deleted"));
    const toggle = button("", () => this.#edited(() => show(!line.removal)), "small");
    toggle.hidden = Boolean(row && !deletion);
    const heading = h(
      "div",
      { class: "row spread" },
      h("strong", {}, h("bdi", {}, name)),
      note,
      toggle,
    );
    /** @type {Line} */
    const line = {
      row,
      draft,
      element: h(
        "div",
        { class: "line", role: "group", "aria-label": name },
        heading,
        draft?.element,
      ),
    };
    const show = (/** @type {boolean} */ isRemoved) => {
      if (isRemoved && !row) {
        this.lines = this.lines.filter((other) => other !== line);
        line.element.remove();
        this.add.focus();
      }
      line.removal = isRemoved && deletion ? new Draft(catalog, deletion, { row }) : undefined;
      draft?.element.toggleAttribute("hidden", isRemoved);
      note.hidden = !isRemoved;
      fill(toggle, isRemoved ? t("Keep") : t("Remove"));
    };
    show(Boolean(removed));
    return line;
  }

  /** @param {Row} row without what it shares with the other lines */
  #nameOf(row) {
    const own = Object.entries(row).filter(
      ([name]) => name.split(".")[0] !== this.owner.collection.by,
    );
    return titleOf(this.member, /** @type {Row} */ (Object.fromEntries(own)));
  }

  #addLine() {
    const line = this.#line(undefined);
    this.#edited(() => {
      this.lines.push(line);
      this.#list.append(line.element);
    });
    line.draft?.fields()[0]?.input.focus();
  }

  /** @param {() => void} change */
  #edited(change) {
    change();
    this.element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @returns {LinesTyping | undefined} */
  typed() {
    const own = this.own?.typed();
    const lines = this.lines
      .map(({ row, draft, removal }) => ({
        id: row?.id,
        removed: Boolean(removal),
        typed: draft?.typed(),
      }))
      .filter(({ id, removed, typed }) => !id || removed || typed);
    return own || lines.length > 0 ? { own, lines } : undefined;
  }

  /** Deletes come first, so that a new line may take a deleted one's unique values. */
  async request() {
    const kept = this.lines.filter(({ removal }) => !removal);
    const drafts = [
      this.own?.typed() && this.own,
      ...this.lines.map(({ removal }) => removal),
      ...kept.map(({ row, draft }) => (!row || draft?.typed()) && draft),
    ].filter((draft) => draft instanceof Draft);
    this.#sent = drafts;
    if (drafts.length === 0) {
      throw new Refusal({ code: "INCOMPLETE", message: t("Nothing is changed yet.") });
    }
    const commands = await Promise.all(drafts.map((draft, index) => draft.command(index)));
    this.#sent = [...drafts, ...drafts.filter((draft) => draft.clearing().length > 0)];
    return {
      source: "console",
      commands: [...commands, ...drafts.flatMap((draft) => draft.clearing())],
    };
  }

  fields() {
    return [this.own, ...this.lines.map(({ draft }) => draft)].flatMap(
      (draft) => draft?.fields() ?? [],
    );
  }

  /** @param {Problem} problem */
  faults(problem) {
    return this.#sent[problem.details?.command ?? -1]?.faults(problem) ?? new Map();
  }

  /** @param {Problem} problem */
  attempt(problem) {
    return this.#sent[problem.details?.command ?? -1]?.attempt();
  }

  async refresh() {
    const { catalog, owner, members } = this;
    const { entity, view, row } = owner;
    const [found, fresh] = await Promise.all([
      readInstance(catalog, entity.entity, row.id),
      readMembers(owner),
    ]);
    const fields = view.fields.map((field) => ({ ...field, view }));
    const typed = this.typed();
    const changes = [...new Map([...members, ...fresh].map((each) => [each.id, each]))].map(
      async ([id, line]) => {
        const [seen, now] = [members, fresh].map((rows) => rows.find((each) => each.id === id));
        const mine = typed?.lines.find((each) => each.id === id)?.typed?.payload;
        const change = seen
          ? await changesBetween(catalog, seen, now && { row: now, fields }, mine)
          : h("p", {}, t("It was added."));
        return seen?.version !== now?.version && [h("h3", {}, this.#nameOf(line)), change];
      },
    );
    return {
      changes: [
        found?.row.version !== row.version &&
          (await changesBetween(catalog, row, found, typed?.own?.payload)),
        await Promise.all(changes),
      ],
      rebased: () => new Lines(catalog, { ...owner, row: found?.row ?? row }, fresh, this.typed()),
    };
  }
}
