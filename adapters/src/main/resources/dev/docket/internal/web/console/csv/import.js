// A file's rows become one request, so all of them are created or none is.

import { fileInput } from "../forms/file-input.js";
import { openForm } from "../forms/form.js";
import { reasonOf, recordLink } from "../forms/refusal.js";
import { post, Refusal } from "../protocol/http.js";
import { fill, h } from "../ui/dom.js";
import { listed, size } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/messages.js";
import { button, labelled, notice, select } from "../ui/parts.js";
import { table } from "../ui/table.js";
import { toast } from "../ui/toast.js";
import { CellFault, CellReader, folded } from "./cells.js";
import { decode, parseCsv } from "./format.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Visit } from "../ui/shell.js" */
/** @typedef {{cells: string[], row: number}} FileRow */
/** @typedef {FileRow & {command: object, faults: string[]}} ReadRow */

const MAX_ROWS = 1000;
const MAX_BYTES = 2_000_000;
const MAX_FAULTS = 25;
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
    const { changed } = await openForm(catalog, {
      purpose: `import ${create.action}`,
      title: t("Import CSV"),
      subject: catalog.requireEntity(create.entity).label,
      confirm: t("Import"),
      reviewed: true,
      route: "actions/execute",
      content: () => new Import(catalog, create, inputs),
      dryRun: async ({ commands }) =>
        notice(
          "good",
          t("{count} row is ready.|All {count} rows are ready.", { count: commands.length }),
        ),
      done: (/** @type {ActionRecord} */ { results, recordId }) =>
        toast(
          "good",
          t("{count} row was imported.|{count} rows were imported.", { count: results.length }),
          " ",
          recordLink(recordId),
        ),
    });
    return changed && !signal.aborted && reload();
  }
  return fits && button([icon("upload"), t("Import CSV…")], open);
}

/** @param {string} message */
const incomplete = (message) => new Refusal({ code: "INCOMPLETE", message });

class Import {
  #file = fileInput(".csv,.tsv,.txt");
  #decimal = select([
    ["", "—"],
    [".", "1,234.5"],
    [",", "1.234,5"],
  ]);
  #order = select([
    ["", "2030-01-31"],
    ["dmy", "31/01/2030"],
    ["mdy", "01/31/2030"],
  ]);
  #columns = h("div", { class: "columns" });
  #preview = h("div", {});
  /** @type {Promise<{headings: string[], targets: HTMLSelectElement[], rows: FileRow[]}> | undefined} */
  #sheet;
  /** @type {Promise<object> | undefined} */
  #checked;
  #edits = 0;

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
      this.#preview,
    );
    this.element.addEventListener("input", ({ target }) => {
      this.#edits++;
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
    this.#checked ??= this.#check().catch((failure) => {
      this.#checked = undefined;
      throw failure;
    });
    return this.#checked;
  }

  /** @param {File} file */
  async #read(file) {
    if (file.size > MAX_BYTES) {
      throw incomplete(t("The file is larger than {size}.", { size: size(MAX_BYTES) }));
    }
    const [header, ...rows] = parseCsv(decode(await file.arrayBuffer()));
    if (!header || rows.length === 0 || rows.length > MAX_ROWS) {
      throw incomplete(
        t("The file must have from 1 to {count} rows below its headings.", { count: MAX_ROWS }),
      );
    }
    const headings = header.cells.slice(0, header.cells.findLastIndex(Boolean) + 1);
    const targets = [...this.inputs, { name: "id", label: t("Id") }];
    /** @type {[string, string][]} */
    const options = targets.map(({ name, label }) => [name, label]);
    const selects = headings.map((heading) => {
      const match = targets.find(({ name, label }) =>
        [name, label].map(folded).includes(folded(heading)),
      );
      return select([["", "—"], ...options, [IGNORED, t("Leave out")]], match?.name);
    });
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
    const edits = this.#edits;
    const file = this.#file.files?.[0];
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
    /** @type {ReadRow[]} */
    const read = [];
    for (const row of rows) {
      read.push(await this.#readRow(reader, names, row));
    }
    const faulty = await this.#preflight(read, edits);
    if (edits === this.#edits) {
      fill(
        this.#preview,
        preview(headings, faulty.length > 0 ? faulty : read.slice(0, SAMPLE_ROWS)),
      );
    }
    if (faulty.length > 0 || edits !== this.#edits) {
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
    return { source: "console", commands: read.map(({ command }) => command) };
  }

  /**
   * @param {CellReader} reader
   * @param {string[]} names of each column's input
   * @param {FileRow} row
   */
  async #readRow(reader, names, row) {
    const { cells } = row;
    const faults = cells.slice(names.length).some(Boolean)
      ? [t("It has more cells than there are headings.")]
      : [];
    /** @type {JsonObject} */
    const payload = {};
    for (const input of this.inputs) {
      const text = cells[names.indexOf(input.name)];
      try {
        payload[input.name] = text ? await reader.read(input, text) : undefined;
      } catch (failure) {
        if (!(failure instanceof CellFault)) {
          throw failure;
        }
        faults.push(`${input.label}: ${failure.message}`);
      }
    }
    const id = cells[names.indexOf("id")] || undefined;
    return { ...row, faults, command: { action: this.action.action, id, payload } };
  }

  /**
   * A preflight stops at its first refusal, so it is repeated without each refused row.
   * @param {ReadRow[]} rows
   * @param {number} edits
   */
  async #preflight(rows, edits) {
    const faulty = () => rows.filter(({ faults }) => faults.length > 0);
    while (faulty().length < Math.min(MAX_FAULTS, rows.length) && edits === this.#edits) {
      const sound = rows.filter(({ faults }) => faults.length === 0);
      const commands = sound.map(({ command }) => command);
      /** @type {Plan} */
      const { error } = await post("actions/preflight", { source: "console", commands });
      if (!error) {
        break;
      }
      const refused = sound[error.details?.command ?? -1];
      if (!refused) {
        throw new Refusal(error);
      }
      refused.faults.push(reasonOf(this.catalog, error, this.action));
    }
    return faulty().slice(0, MAX_FAULTS);
  }
}

/**
 * @param {string[]} headings
 * @param {ReadRow[]} rows
 */
function preview(headings, rows) {
  const fault = (/** @type {ReadRow} */ { faults }) =>
    faults.map((text) => h("p", { class: "fault" }, text));
  const element = table(rows, [
    { label: t("Row"), cell: ({ row }) => row },
    ...(rows[0]?.faults.length ? [{ label: t("Fault"), cell: fault }] : []),
    ...headings.map((label, index) => ({
      label,
      cell: (/** @type {ReadRow} */ row) => h("bdi", {}, row.cells[index]),
    })),
  ]);
  element.tabIndex = 0;
  return element;
}
