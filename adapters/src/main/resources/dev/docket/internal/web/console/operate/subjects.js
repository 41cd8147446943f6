import { eraseAction, subjectReport } from "../audit/subject.js";
import { Field } from "../forms/field.js";
import { idsNamed, refPicker } from "../forms/ref-picker.js";
import { translateLabels } from "../protocol/catalog.js";
import { get, post, problemOf } from "../protocol/http.js";
import { submitButton } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { listed, moment, shortId, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { Pager } from "../ui/pager.js";
import { button, card, empty, facts, muted, notice, padded, page } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { Region } from "../ui/region.js";
import { saveContent } from "../ui/save.js";
import { table } from "../ui/table.js";
import { actionButton, unavailableActions } from "../work/actions.js";
import { readInstance } from "../work/read-instance.js";
import { shown, titleOf } from "../work/values.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Visit } from "../ui/shell.js" */

/**
 * The entities whose instances the user may erase, or get a report on. One that only holds others'
 * values, and that nobody may erase, is left out.
 * @param {Catalog} catalog
 */
const subjectEntities = (catalog) =>
  catalog.manifest.entities.filter(({ entity, fields }) =>
    catalog.auditor
      ? eraseAction(catalog, entity)?.roles.length ||
        fields.some(({ personal }) => personal?.includes("id"))
      : catalog.usableActions(entity).some(({ kind }) => kind === "erase"),
  );

/** @param {Catalog} catalog */
export const handlesSubjects = (catalog) =>
  subjectEntities(catalog).length > 0 ||
  (catalog.admin && catalog.manifest.actions.some(({ kind }) => kind === "erase"));

/** @param {Visit} visit */
export const subjectsPage = ({ catalog }) =>
  page(
    {
      title: t("Personal data"),
      above: t("Operate"),
      below: t("What is held about a person, and its erasure."),
    },
    subjectEntities(catalog).map((entity) => card(entity.label, finder(catalog, entity))),
    catalog.admin && erasures(catalog),
    !handlesSubjects(catalog) && h("div", { class: "card" }, empty(t("Nothing is here"))),
  );

/**
 * @param {Catalog} catalog
 * @param {EntityEntry} entity
 */
function finder(catalog, { entity }) {
  const picker = refPicker(catalog, entity, "");
  const help = t("One that was deleted, or that no list shows, is found by its id.");
  const field = new Field({ label: t("Name or id"), help }, picker);

  async function find() {
    const given = String(picker.read() ?? "");
    const view = catalog.naming(entity);
    const [id = given, other] = given && view ? await idsNamed(catalog, view, given) : [];
    if (!id || other) {
      field.blame(id ? t("Several have this name. Choose one from the list.") : t("Enter one."));
    } else {
      location.hash = href(["subjects", entity, id]);
    }
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    find().catch((failure) => field.blame(problemOf(failure).message));
  }
  const open = h("div", { class: "row" }, submitButton(t("Open")));
  return h("form", { class: "finder", onsubmit }, padded(field.element, open));
}

/** @param {Visit} visit */
export async function subjectPage(visit) {
  const { catalog } = visit;
  const [name = "", id = ""] = visit.names;
  const entity = catalog.requireEntity(name);
  /** @type {[Awaited<ReturnType<typeof readInstance>>, Manifest]} */
  const [found, capabilities] = await Promise.all([
    readInstance(catalog, entity.entity, id),
    post("capabilities", { entity: entity.entity, id }),
  ]);
  translateLabels(capabilities);
  const erase = capabilities.actions.find(({ kind }) => kind === "erase");
  const row = found?.row;
  const isUnknown = erase?.error?.code === "NOT_FOUND";
  const values = entity.fields.filter(
    (field) => field.personal?.includes("id") && row && field.name in row,
  );
  const own = h("a", { href: href(["work", entity.entity, id]) }, t("Open its page"));
  return page(
    {
      title: row ? titleOf(entity, row) : `${entity.label} ${shortId(id)}`,
      above: h("a", { href: href(["subjects"]) }, t("Personal data")),
      below: row && [entity.label, " · ", own],
      actions: erase?.available && actionButton(visit, erase, { row, id }),
    },
    isUnknown
      ? notice("warn", t("None ever had this name or id."))
      : [
          !row && erase && notice("info", t("It was deleted, or none of your lists shows it.")),
          erase && !erase.available && unavailableActions(visit, [erase], { row, id }),
        ],
    !catalog.auditor &&
      values.length > 0 &&
      card(
        t("Its own values now"),
        facts(values.map((field) => [field.label, shown(field, row?.[field.name])])),
      ),
    card(t("What an erasure removes"), reach(catalog, entity)),
    catalog.auditor && subjectReport(catalog, entity, id, true),
  );
}

/**
 * @param {Catalog} catalog
 * @param {EntityEntry} subject
 */
function reach(catalog, subject) {
  /** @type {[string, Child][]} */
  const holders = catalog.manifest.entities.map(({ entity, label, fields }) => {
    /** @param {string} ref */
    const target = (ref) => (ref === "id" ? entity : fields.find(({ name }) => name === ref)?.to);
    const marked = fields.filter(({ personal }) => personal?.map(target).includes(subject.entity));
    return [label, marked.length > 0 && listed(marked.map((field) => field.label))];
  });
  const rest = t(
    "These go from the history too, with the inputs, documents and effects that hold them.",
  );
  return padded(facts(holders, "compact"), muted(rest));
}

/**
 * Making the list reads the whole log, so it waits to be asked for.
 * @param {Catalog} catalog
 */
function erasures(catalog) {
  const region = new Region();

  /** @param {Erasure[]} some */
  const draw = (some) =>
    table(some, [
      { label: t("Time"), cell: ({ at }) => moment(at) },
      { label: t("Tenant"), cell: ({ tenant }) => h("bdi", {}, tenant) },
      {
        label: t("Subject"),
        cell: ({ entity, id }) => [
          catalog.entity(entity)?.label ?? words(entity),
          " ",
          h("bdi", {}, id),
        ],
      },
    ]);

  async function load() {
    /** @type {{erasures: Erasure[]}} */
    const list = await get("admin/erasures");
    const save = () => saveContent([JSON.stringify(list)], "erasures.json");
    const advice = t(
      "Keep this list apart from the database, to repeat the erasures after a restore.",
    );
    return [
      list.erasures.length > 0
        ? Pager.over(list.erasures.toReversed(), draw).element
        : empty(t("None")),
      h("div", { class: "pager" }, h("p", {}, advice), button(t("Download"), save, "small")),
    ];
  }
  const aside = button(t("Show the list"), () => region.show(load), "small");
  return card({ title: t("Erasures in all tenants"), aside }, region.element);
}
