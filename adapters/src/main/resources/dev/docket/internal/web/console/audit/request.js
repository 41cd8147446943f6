import { h } from "../ui/dom.js";
import { listed, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { Pager } from "../ui/pager.js";
import { badge, card, facts, muted, status } from "../ui/parts.js";
import { targetLink } from "../work/values.js";
import { members } from "./wording.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/**
 * What a record's requester sent, and what became of each command.
 * @param {Catalog} catalog
 * @param {Explanation} record
 */
export function requestCard(catalog, { commands, commandCount, attempts, error }) {
  const committed = attempts.reduce((sum, attempt) => sum + attempt.committed, 0);

  /** @param {number} index */
  const fate = (index) =>
    index < committed
      ? status("committed")
      : index === error?.details?.command
        ? status("refused")
        : badge(t("Not carried out"));

  /** @param {SentCommand} command */
  const item = ({ index, action, id, payload, evidence, abridged }) =>
    h(
      "div",
      { class: "command" },
      h(
        "div",
        { class: "row spread" },
        h(
          "h3",
          {},
          commandCount > 1 && muted(`${index + 1}. `),
          catalog.actionLabel(action),
          muted(" · "),
          targetLink(catalog, action, id),
        ),
        error && commandCount > 1 && fate(index),
      ),
      members(catalog, catalog.action(action)?.inputs, payload),
      evidence && facts([[t("Documents"), listed(evidence.map(words))]], "compact"),
      abridged && h("p", {}, muted(t("Only its short values were kept."))),
    );

  const aside =
    commands.length < commandCount &&
    muted(
      t("{kept} of {total} commands were kept", { kept: commands.length, total: commandCount }),
    );
  return card(
    { title: t("What was asked"), aside },
    Pager.over(commands, (some) => some.map(item), "commands").element,
  );
}
