import { h } from "../ui/dom.js";
import { counted, plain, shortId, words } from "../ui/format.js";
import { card, code, facts, muted, notice, status } from "../ui/parts.js";
import { href } from "../ui/place.js";
import { rowLink, table } from "../ui/table.js";

/** @param {ReplayReport} report */
export function replayReport({ replayed, identical, divergedCount, skipped, ...report }) {
  const { rules, diverged, admissions } = report;
  const admitted = admissions?.diverged ?? [];
  const differing = divergedCount + admitted.length;
  const partial = diverged.length < divergedCount && muted(`The oldest ${diverged.length}`);
  return [
    differing === 0
      ? notice("good", h("strong", {}, "Every record comes out the same."))
      : notice("warn", h("strong", {}, `${counted(differing, "record")} would differ.`)),
    facts(
      [
        ["Replayed", replayed],
        ["Identical", identical],
        ["Different", divergedCount],
        ["Erased", report.erased || undefined],
        ["Skipped", skipped],
        ["Admissions identical", admissions && `${admissions.identical} of ${admissions.replayed}`],
      ],
      "figures card",
    ),
    rules.length > 0 &&
      card(
        "What is responsible",
        table(rules, [
          { label: "Check or action", cell: ({ rule }) => code(rule) },
          { label: "Records", cell: ({ count }) => count, numeric: true },
        ]),
      ),
    diverged.length > 0 &&
      card(
        { title: "Records that differ", aside: partial },
        table(diverged, [
          {
            label: "Record",
            cell: ({ recordId }) => rowLink(href(["records", recordId]), shortId(recordId)),
          },
          { label: "Differs in", cell: ({ aspect }) => words(aspect) },
          { label: "Was", cell: ({ was }) => side(was) },
          { label: "Would be", cell: ({ now }) => side(now) },
        ]),
      ),
    admitted.length > 0 &&
      card(
        "Admissions that differ",
        table(admitted, [
          { label: "Stream", cell: ({ stream }) => code(stream) },
          { label: "Reason", cell: ({ reason }) => reason },
          { label: "Position", cell: ({ position }) => position, numeric: true },
        ]),
      ),
  ];
}

/** @param {ReplaySide} outcome */
const side = (outcome) => [
  status(outcome.status),
  " ",
  outcome.message,
  outcome.detail != null && h("p", {}, code(plain(outcome.detail))),
];
