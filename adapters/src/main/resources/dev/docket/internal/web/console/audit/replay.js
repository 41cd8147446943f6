import { programFile } from "../forms/program-file.js";
import { post, problemOf, rpc } from "../protocol/http.js";
import { randomText } from "../protocol/ids.js";
import { submitButton } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { instantOf, moment } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { button, card, empty, facts, labelled, notice, padded, page } from "../ui/parts.js";
import { recall, remember } from "../ui/place.js";
import { Region } from "../ui/region.js";
import { replayReport } from "./replay-report.js";
import { settingsForm } from "./settings.js";
import { whatIf } from "./what-if.js";
import { readable } from "./wording.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Visit } from "../ui/shell.js" */
/** @typedef {{generation: number, blueprint: unknown}} InForce */

/**
 * The page as it was left, for Back. A report may hold personal values, so it stays out of the
 * browser's history, and goes with the session's catalog.
 * @type {WeakMap<Catalog, {key: string, generation: number, content: Child}>}
 */
const kept = new WeakMap();

/** @param {Visit} visit */
export async function replayPage(visit) {
  const { catalog, signal } = visit;
  /** @type {InForce} */
  const inForce = await rpc("deployment", "get");
  signal.throwIfAborted();
  const { generation } = inForce;
  const last = kept.get(catalog);
  if (last && last.key === recall("what-if page") && last.generation === generation) {
    return last.content;
  }
  const key = randomText();
  const content = inForce.blueprint
    ? proposalPage(visit, inForce)
    : page({ title: t("What if"), above: t("Audit") }, empty(t("No program is deployed")));
  remember("what-if page", key);
  kept.set(catalog, { key, generation, content });
  return content;
}

/**
 * A report is headed by what was asked, and goes as soon as the form no longer says the same.
 * @param {Visit} visit
 * @param {InForce} inForce
 */
function proposalPage({ catalog, restart }, { generation, blueprint }) {
  const typed = recall("what-if") ?? {};
  const settings = settingsForm(catalog, blueprint, typed.changes ?? {});
  const file = programFile();
  const day = h("input", { type: "date", value: typed.day });
  const result = new Region();
  /** @type {unknown} */
  let running;

  function oninput() {
    result.clear();
    settings.blame([]);
    if (settings.element) {
      settings.element.disabled = file.chosen();
    }
    remember("what-if", { changes: settings.changes(), day: day.value });
  }

  /** @param {(since: string | undefined) => Promise<{asked: [string, Child][], report: Child}>} replay */
  function run(replay) {
    if (result.element.ariaBusy && running === replay) {
      return;
    }
    running = replay;
    result.clear();
    result.show(async () => {
      const from = day.value;
      const { asked, report } = await replay(from ? instantOf(`${from}T00:00`) : undefined);
      const heading = facts([
        ...asked,
        [t("Records from"), from ? readable(catalog, undefined, from) : null],
        [t("Made"), moment(new Date().toJSON())],
      ]);
      return [asked.length > 0 && card(t("Report"), heading), report];
    });
  }

  /** @type {Parameters<typeof run>[0]} */
  const asRecorded = async (since) => ({
    asked: [[t("Program"), t("Each record's own")]],
    report: replayReport(catalog, await post("audit/replay", { since })),
  });

  /** @type {Parameters<typeof run>[0]} */
  async function asProposed(since) {
    if (file.chosen()) {
      const name = file.element.querySelector("input")?.files?.[0]?.name;
      const report = await whatIf(catalog, { blueprint: await file.read(), since });
      return { asked: [[t("Program"), h("bdi", {}, name)]], report };
    }
    const [changes, program] = [settings.described(), settings.program()];
    if ((await rpc("deployment", "get")).generation !== generation) {
      const stale = h("p", {}, t("Another program has been deployed since these were loaded."));
      const load = button(t("Load its settings, and keep my changes"), restart, "small");
      return { asked: [], report: notice("warn", stale, h("div", { class: "row" }, load)) };
    }
    const report = await whatIf(catalog, { blueprint: program, since }).catch((failure) => {
      settings.blame(problemOf(failure).details?.diagnostics ?? []);
      throw failure;
    });
    const name =
      changes.length > 0
        ? t("Generation {generation}, with changes", { generation })
        : t("Generation {generation}, unchanged", { generation });
    return { asked: [[t("Program"), name], ...changes], report };
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    run(asProposed);
  }

  const advice = settings.element
    ? t("Change a setting, or choose another program to take the place of this one.")
    : t("Choose another program to take the place of this one.");
  return page(
    {
      title: t("What if"),
      above: t("Audit"),
      below: t(
        "Decide every past request again, against the state of its time. Nothing is changed.",
      ),
      actions: button(t("Replay as recorded"), () => run(asRecorded)),
    },
    h(
      "form",
      { onsubmit, oninput },
      card(
        t("Proposal"),
        padded(
          h("p", {}, advice),
          settings.element,
          h(
            "div",
            { class: "columns" },
            file.element,
            labelled(t("Records from"), day, t("Leave it empty for all.")),
          ),
          h("div", {}, submitButton(t("Show what would differ"))),
        ),
      ),
    ),
    h("div", { "aria-live": "polite" }, result.element),
  );
}
