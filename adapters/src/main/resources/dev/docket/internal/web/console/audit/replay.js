import { programFile } from "../forms/program-file.js";
import { post, rpc } from "../protocol/http.js";
import { submitButton } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { plain, words } from "../ui/format.js";
import { button, card, labelled, padded, page } from "../ui/parts.js";
import { Region } from "../ui/region.js";
import { replayReport } from "./replay-report.js";

/** @import { Visit } from "../ui/shell.js" */

/** @param {Visit} visit */
export function replayPage({ catalog }) {
  const file = programFile();
  const settings = Object.entries(catalog.manifest.config ?? {}).map(([name, value]) => ({
    name,
    value,
    input: h("input", { value: plain(value), autocomplete: "off" }),
  }));
  const fields = h(
    "fieldset",
    { class: "columns", "aria-label": "Settings" },
    settings.map(({ name, input }) => labelled(words(name), input)),
  );
  file.element.addEventListener("change", () => (fields.disabled = file.chosen()));
  const result = new Region();

  /** The program in force, with the settings as they are typed. */
  async function adjusted() {
    const { blueprint } = await rpc("deployment", "get");
    for (const { name, value, input } of settings) {
      if (input.value !== input.defaultValue) {
        blueprint.config[name].value =
          typeof value === "string" ? input.value : json(name, input.value);
      }
    }
    return blueprint;
  }

  /** @param {() => Promise<unknown>} [proposal] */
  function replay(proposal) {
    if (!result.element.ariaBusy) {
      result.clear();
      result.show(async () =>
        replayReport(await post("audit/replay", { blueprint: await proposal?.() })),
      );
    }
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    replay(async () => (await file.read()) ?? adjusted());
  }

  const advice = settings.length > 0 ? "Change a setting, or choose" : "Choose";
  return page(
    {
      title: "What if",
      above: "Audit",
      below: "Decide every past request again, against the state of its time. Nothing is changed.",
      actions: button("Replay as recorded", () => replay()),
    },
    h(
      "form",
      { onsubmit },
      card(
        "Proposal",
        padded(
          h("p", {}, `${advice} another program to take the place of this one.`),
          settings.length > 0 && fields,
          file.element,
          h("div", {}, submitButton("Show what would differ")),
        ),
      ),
    ),
    h("div", { "aria-live": "polite" }, result.element),
  );
}

/**
 * @param {string} name
 * @param {string} typed
 */
function json(name, typed) {
  try {
    return JSON.parse(typed);
  } catch {
    throw new Error(`${words(name)} is not written in the form that it had.`);
  }
}
