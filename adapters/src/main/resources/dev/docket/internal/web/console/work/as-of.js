import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { instantOf, localTime, moment, ZONE } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/messages.js";
import { button, labelled, notice } from "../ui/parts.js";
import { here, href } from "../ui/place.js";

/** @import { Place } from "../ui/place.js" */

/**
 * @param {Place["settings"]} settings
 * @returns {AsOf | undefined}
 */
export function asOfIn({ position, time }) {
  if (position) {
    return { position: Number(position) };
  }
  return time ? { time } : undefined;
}

/**
 * What a link needs in order to stay in the past, or with no argument to leave it.
 * @param {AsOf} [asOf]
 */
export const asOfSettings = (asOf) => ({ position: undefined, time: undefined, ...asOf });

/** @param {AsOf} [asOf] */
function thisPage(asOf) {
  const { path, settings } = here();
  return href(path, { ...settings, ...asOfSettings(asOf) });
}

/** @param {AsOf | undefined} asOf */
export function asOfButton(asOf) {
  async function choose() {
    const start = asOf && "time" in asOf ? asOf.time : new Date().toJSON();
    const time = h("input", {
      type: "datetime-local",
      step: 1,
      required: true,
      value: localTime(start),
    });
    const heading = { title: t("Look at the past"), confirm: t("Show") };
    if (await ask(heading, labelled(t("As of"), time, t("In {zone}", { zone: ZONE })))) {
      // A printed time stands for all of its second.
      location.hash = thisPage({ time: instantOf(time.value).replace(".000Z", ".999999Z") });
    }
  }
  return button([icon("clock"), t("As of…")], choose);
}

/** @param {AsOf | undefined} asOf */
export const pastNotice = (asOf) =>
  asOf &&
  notice(
    "warn",
    h(
      "div",
      { class: "row spread" },
      h(
        "strong",
        {},
        "time" in asOf
          ? t("As of {time}", { time: moment(asOf.time) })
          : t("As of position {position} in the log", asOf),
      ),
      button(t("Return to the present"), () => (location.hash = thisPage()), "small"),
    ),
  );
