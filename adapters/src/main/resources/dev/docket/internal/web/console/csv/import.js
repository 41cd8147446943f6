// Each row's id is made from the file, so importing it again creates only what is missing.

import { contentOf, fileInput } from "../forms/file-input.js";
import { openForm } from "../forms/form.js";
import { reasonOf } from "../forms/refusal.js";
import { post, problemOf, Refusal } from "../protocol/http.js";
import { fill, h } from "../ui/dom.js";
import { listed, size } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/messages.js";
import { button, labelled, notice, select } from "../ui/parts.js";
import { table } from "../ui/table.js";
import { toast } from "../ui/toast.js";
import { CellReader, folded } from "./cells.js";
import { ImportCheck, MAX_FAULTS } from "./check.js";
import { readSheet } from "./sheet.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Visit } from "../ui/shell.js" */
/** @import { ImportRow } from "./check.js" */
/** @import { SheetRow } from "./sheet.js" */

const MAX_ROWS = 100_000;
const MAX_BYTES = 20_000_000;
const SAMPLE_ROWS = 5;
const IGNORED = "-";

/**
 * It is offered where a cell can hold each input that the action needs.
 * @param {Visit} visit
 * @param {ActionEntry} create
 */
export function importButton({ catalog, reload, signal }, create) {
  const inputs = create.inputs.filter(({ type, of }) => type !== "file" && !of?.fields?.length);
  const fits =
    inputs.length > 0 &&
    create.inputs.every((input) => !input.required || inputs.includes(input)) &&
    create.evidence.every(({ conditional }) => conditional);
  async function open() {
    const content = new Import(catalog, create, inputs);
    const { changed } = await openForm(catalog, {
      purpose: `import ${create.action}`,
      title: t("Import CSV"),
      subject: catalog.requireEntity(create.entity).label,
      confirm: t("Import"),
      reviewed: true,
      route: "actions/execute",
      content: () => content,
      dryRun: async (/** @type {ImportCheck} */ check) =>
        notice(
          "good",
          t("{count} row is ready.|{count} rows are ready.", {
            count: check.batches.flat().length,
          }),
          leftOut(check),
        ),
      send: (check) => content.send(check),
      done: (/** @type {ImportCheck} */ check) =>
        toast(
          "good",
          t("{count} row was imported.|{count} rows were imported.", {
            count: check.batches.flat().length,
          }),
          leftOut(check),
        ),
    });
    return changed && !signal.aborted && reload();
  }
  return fits && button([icon("upload"), t("Import CSV…")], open);
}

/** @param {string} message */
const incomplete = (message) => new Refusal({ code: "INCOMPLETE", message });

/** @param {ImportCheck} check */
const leftOut = ({ present: { length: count } }) =>
  count > 0 && [
    " ",
    t(
      "{count} row is there already, and stays as it is.|{count} rows are there already, and stay as they are.",
      { count },
    ),
  ];

class Import {
  #file = fileInput(".csv,.tsv,.txt");
  #decimal = select([
    ["", t("Either way")],
    [".", "1,234.5"],
    [",", "1.234,5"],
  ]);
  #order = select([
    ["", "2030-01-31"],
    ["dmy", "31/01/2030"],
    ["mdy", "01/31/2030"],
  ]);
  #batch = h("input", { autocomplete: "off" });
  #batchField = labelled(
    t("Name of this batch"),
    this.#batch,
    t("Only for new rows that equal earlier ones, such as the same payments in another month."),
  );
  #columns = h("div", { class: "columns" });
  #preview = h("div", {});
  /** @type {Promise<{headings: string[], targets: HTMLSelectElement[], rows: SheetRow[]}> | undefined} */
  #sheet;
  /** @type {Promise<ImportCheck> | undefined} */
  #checked;
  #edited = new AbortController();

  /**
   * @param {Catalog} catalog
   * @param {ActionEntry} action
   * @param {InputEntry[]} inputs
   */
  constructor(catalog, action, inputs) {
    this.catalog = catalog;
    this.action = action;
    this.inputs = inputs;
    const help = t("Its first row names the columns: {columns}.", {
      columns: listed(inputs.map(({ label }) => label)),
    });
    this.#batchField.hidden = true;
    this.element = h(
      "div",
      { class: "inputs" },
      labelled(t("File"), this.#file, help),
      h(
        "div",
        { class: "columns" },
        labelled(t("Numbers are written as"), this.#decimal),
        labelled(t("Dates are written as"), this.#order),
      ),
      this.#columns,
      this.#batchField,
      this.#preview,
    );
    this.element.addEventListener("input", ({ target }) => {
      this.#edited.abort();
      this.#edited = new AbortController();
      this.#checked = undefined;
      fill(this.#preview);
      if (target === this.#file) {
        this.#sheet = undefined;
        fill(this.#columns);
      }
    });
  }

  typed = () => undefined;
  attempt = () => undefined;
  fields = () => [];
  faults = () => new Map();
  holdsFiles = () => Boolean(this.#file.files?.length);

  async request() {
    const checked = (this.#checked ??= this.#check());
    return checked.catch((failure) => {
      if (this.#checked === checked) {
        this.#checked = undefined;
      }
      throw failure;
    });
  }

  /**
   * After a failure the rows are checked again, which finds those that did arrive.
   * @param {ImportCheck} check
   */
  async send(check) {
    const total = check.batches.flat().length;
    let done = 0;
    this.#checked = undefined;
    for (const rows of check.batches) {
      try {
        this.#showProgress(t("Importing"), done, total);
        await post("actions/execute", check.request(rows));
        done += rows.length;
      } catch (failure) {
        const reason = reasonOf(this.catalog, problemOf(failure), this.action);
        throw new Error(
          t(
            "{reason} At least {done} of {total} rows were imported. Importing the file again repeats none.",
            { reason, done, total },
          ),
        );
      } finally {
        fill(this.#preview);
      }
    }
    return check;
  }

  /**
   * Throws once the form is closed, which ends the work.
   * @param {string} label
   * @param {number} value
   * @param {number} max
   */
  #showProgress(label, value, max) {
    if (!this.element.isConnected) {
      throw new Error(t("It was stopped."));
    }
    const bar = h("progress", { value, max, "aria-label": label });
    fill(this.#preview, h("div", { class: "progress" }, label, bar));
  }

  /** @param {File} file */
  async #read(file) {
    if (file.size > MAX_BYTES) {
      throw incomplete(t("The file is larger than {size}.", { size: size(MAX_BYTES) }));
    }
    const targets = [...this.inputs, { name: "id", label: t("Id") }];
    const targetOf = (/** @type {string} */ heading) =>
      targets.find(({ name, label }) => [name, label].map(folded).includes(folded(heading)));
    const { headings, rows } = readSheet(await contentOf(file), (heading) =>
      Boolean(targetOf(heading)),
    );
    if (rows.length === 0 || rows.length > MAX_ROWS) {
      throw incomplete(
        t("The file must have from 1 to {count} rows below its headings.", { count: MAX_ROWS }),
      );
    }
    /** @type {[string, string][]} */
    const options = targets.map(({ name, label }) => [name, label]);
    const selects = headings.map((heading) =>
      select([["", "—"], ...options, [IGNORED, t("Leave out")]], targetOf(heading)?.name),
    );
    if (this.#file.files?.[0] === file) {
      fill(
        this.#columns,
        selects.map((each, index) =>
          labelled(t("Column “{name}”", { name: headings[index] ?? "" }), each),
        ),
      );
    }
    return { headings, targets: selects, rows };
  }

  async #check() {
    const { signal } = this.#edited;
    const file = this.#file.files?.[0];
    if (!isSecureContext) {
      throw incomplete(t("Importing needs this page to be served over https."));
    }
    if (!file) {
      throw incomplete(t("Choose a file."));
    }
    const { headings, targets, rows } = await (this.#sheet ??= this.#read(file));
    const names = targets.map(({ value }) => value);
    const unclear = headings.filter((_, index) => {
      const name = names[index] ?? "";
      return !name || (name !== IGNORED && names.indexOf(name) !== index);
    });
    if (unclear.length > 0) {
      throw incomplete(
        t("Say what these columns hold, or leave them out: {columns}.", {
          columns: listed(unclear),
        }),
      );
    }
    const reader = new CellReader(this.catalog, {
      decimal: this.#decimal.value,
      order: this.#order.value,
    });
    const check = new ImportCheck(this.catalog, this.action, reader, names);
    await check
      .run(rows, this.#batch.value.trim(), (done) => {
        signal.throwIfAborted();
        this.#showProgress(t("Checking…"), done, rows.length);
      })
      .finally(() => signal.aborted || fill(this.#preview));
    signal.throwIfAborted();
    const { faulty, batches, present } = check;
    const shown = faulty.length > 0 ? faulty : batches.flat().slice(0, SAMPLE_ROWS);
    fill(this.#preview, shown.length > 0 && preview(headings, shown));
    this.#batchField.hidden &&= present.length === 0 || names.includes("id");
    if (faulty.length > 0) {
      const count = faulty.length;
      const message =
        count < MAX_FAULTS
          ? t(
              "{count} row has faults. Mend the file, and choose it again.|{count} rows have faults. Mend the file, and choose it again.",
              { count },
            )
          : t("At least {count} rows have faults. Mend the file, and choose it again.", { count });
      throw new Refusal({ code: "FAULTY_ROWS", message });
    }
    if (batches.length === 0) {
      throw incomplete(t("Every row is there already, so there is nothing to import."));
    }
    return check;
  }
}

/**
 * @param {string[]} headings
 * @param {ImportRow[]} rows
 */
function preview(headings, rows) {
  const fault = (/** @type {ImportRow} */ { faults }) =>
    faults.map((text) => h("p", { class: "fault" }, text));
  const element = table(rows, [
    { label: t("Row"), cell: ({ row }) => row },
    ...(rows[0]?.faults.length ? [{ label: t("Fault"), cell: fault }] : []),
    ...headings.map((label, index) => ({
      label,
      cell: (/** @type {ImportRow} */ row) => h("bdi", {}, row.cells[index]),
    })),
  ]);
  element.tabIndex = 0;
  return element;
}
