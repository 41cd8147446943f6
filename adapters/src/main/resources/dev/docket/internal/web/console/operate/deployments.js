import { programFile } from "../forms/program-file.js";
import { randomText, rpc } from "../protocol/http.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { moment } from "../ui/format.js";
import { Pager } from "../ui/pager.js";
import {
  badge,
  button,
  card,
  code,
  counted,
  diagnosticLine,
  empty,
  muted,
  notice,
  page,
} from "../ui/parts.js";
import { Region } from "../ui/region.js";
import { beforeAndAfter } from "../audit/changes.js";
import { whatIf } from "../audit/what-if.js";
import { diffList } from "./diff.js";

/** @import { Visit } from "../ui/shell.js" */

const PAGE_DEPLOYMENTS = 10;
const POLL_MS = 1000;
const WHAT_IF_DAYS = 30;
const DAY_MS = 86_400_000;

/** @param {Visit} visit */
export async function deploymentsPage(visit) {
  /** @type {{deployments: Deployment[]}} */
  const { deployments } = await rpc("deployment", "history");
  const newestFirst = deployments.toReversed();
  const current = newestFirst[0];

  /** @param {Deployment} deployment */
  function entry({ generation, revision, at, actor, diff }) {
    const aside = h(
      "div",
      { class: "row" },
      generation === current?.generation && badge("In force", "good"),
      muted(actor && [h("bdi", {}, actor), " · "], moment(at), " · ", code(revision.slice(0, 12))),
      visit.catalog.admin &&
        current &&
        revision !== current.revision &&
        button("Roll back to this…", () => deploy(visit, current.generation, generation)),
    );
    return card({ title: `Generation ${generation}`, aside }, diffList(diff));
  }
  const pager = new Pager(async (after) => {
    const end = Number(after ?? 0) + PAGE_DEPLOYMENTS;
    const content = newestFirst.slice(end - PAGE_DEPLOYMENTS, end).map(entry);
    return { content, next: end < newestFirst.length ? end : null };
  });

  return page(
    {
      title: "Deployments",
      above: "Operate",
      below: "What each version of the program changed.",
      actions:
        visit.catalog.admin &&
        button("Deploy…", () => deploy(visit, current?.generation ?? 0), "primary"),
    },
    current ? pager.element : h("div", { class: "card" }, empty("No program is deployed")),
  );
}

/**
 * A program goes live only after its dry run has been shown, and only over the generation shown.
 * @param {Visit} visit
 * @param {number} ifGeneration
 * @param {number} [earlier] the generation whose program is sent in place of a file
 */
function deploy({ catalog, restart }, ifGeneration, earlier) {
  const file = programFile();
  const outcome = new Region();

  const progress = h("div", { class: "progress" });

  /** @param {Record<string, unknown>} params */
  async function send(params) {
    let running = true;
    async function watch() {
      const { stage, done, total } = await rpc("deployment", "progress");
      if (running && stage) {
        const bar = h("progress", { max: Math.max(total, 1), value: done, "aria-label": stage });
        fill(progress, bar, muted(`${stage}: ${done} of ${total}`));
      }
    }
    // If the server cannot be asked, the deployment's own answer says so.
    const timer = setInterval(() => watch().catch(() => fill(progress)), POLL_MS);
    try {
      return await rpc("deployment", "apply", { ...params, ifGeneration });
    } finally {
      running = false;
      clearInterval(timer);
      fill(progress);
    }
  }

  async function rehearse() {
    const blueprint = earlier
      ? (await rpc("deployment", "get", { generation: earlier })).blueprint
      : await file.read();
    if (blueprint === undefined) {
      return null;
    }
    const dryRun = await send({ blueprint, dryRun: true });
    /** @type {{restated?: {token: string, count: number, ids: string[]}[], warnings?: Diagnostic[]}} */
    const { restated = [], warnings = [] } = dryRun;
    /** @type {{migrated?: {token: string, count: number, examples: {id: string, before: Json, after: Json}[]}[], rollbackTo?: number}} */
    const { migrated = [], rollbackTo } = dryRun;
    const idempotencyKey = randomText();
    async function apply() {
      await send({ blueprint, idempotencyKey });
      restart();
      return null;
    }
    const report = new Region();
    async function replay() {
      const since = new Date(Date.now() - WHAT_IF_DAYS * DAY_MS).toISOString();
      return whatIf(catalog, { blueprint, since });
    }
    return [
      notice("good", "The program links, and fits the data that is stored."),
      warnings.map((warning) => notice("warn", diagnosticLine(warning))),
      restated.map(({ token, count, ids }) =>
        notice("warn", code(token), " ", counted(count, "restated value", ids)),
      ),
      rollbackTo !== undefined && notice("warn", `This is a rollback to generation ${rollbackTo}.`),
      migrated.map(({ token, count, examples }) =>
        notice(
          "warn",
          code(token),
          ` changes on ${count} ${count === 1 ? "instance" : "instances"}.`,
          examples.map(({ id, before, after }) =>
            h("p", {}, code(id), " ", beforeAndAfter(before, after)),
          ),
        ),
      ),
      h("div", { class: "card" }, diffList(dryRun.diff)),
      report.element,
      h(
        "div",
        { class: "row" },
        button("Put it in force for all tenants", () => outcome.show(apply), "primary"),
        catalog.auditor &&
          button(`Try it on the last ${WHAT_IF_DAYS} days`, () => report.show(replay)),
      ),
    ];
  }

  file.element.addEventListener("change", () => {
    outcome.clear();
    outcome.show(rehearse);
  });
  openDialog(
    { title: earlier ? `Roll back to generation ${earlier}` : "Deploy a program" },
    h("div", { class: "dialog-body" }, !earlier && file.element, progress, outcome.element),
  );
  if (earlier) {
    outcome.show(rehearse);
  }
}
