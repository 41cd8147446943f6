import { rpc } from "../protocol/http.js";
import { fill, h } from "../ui/dom.js";
import { t } from "../ui/messages.js";
import { Pager } from "../ui/pager.js";
import { badge, button, card, empty, notice, padded, page } from "../ui/parts.js";
import { DeployDialog, unfinishedDeployment } from "./deploy.js";
import { deploymentCard } from "./diff.js";
import { deploymentProgress, followDeployment, stageBar } from "./progress.js";

/** @import { Visit } from "../ui/shell.js" */

/** @param {Visit} visit */
export async function deploymentsPage(visit) {
  const { catalog } = visit;
  /** @type {[{deployments: Deployment[]}, DeploymentProgress]} */
  const [{ deployments }, progress] = await Promise.all([
    rpc("deployment", "history"),
    deploymentProgress(),
  ]);
  const current = deployments.at(-1);

  /** @param {number} [earlier] */
  function open(earlier) {
    const dialog =
      unfinishedDeployment(catalog.actor) ??
      new DeployDialog(visit, current?.generation ?? 0, earlier);
    dialog.open();
  }

  /** @param {Deployment} deployment */
  const entry = (deployment) =>
    deploymentCard(
      catalog,
      deployment,
      deployment === current && badge(t("In force"), "good"),
      catalog.admin &&
        deployment.revision !== current?.revision &&
        button(t("Roll back to this…"), () => open(deployment.generation), "small"),
    );

  const own = unfinishedDeployment(catalog.actor);
  return page(
    {
      title: t("Deployments"),
      above: t("Operate"),
      below: t("What each version of the program changed."),
      actions: catalog.admin && button(t("Deploy…"), () => open(), "primary"),
    },
    own ? ownNotice(own.isSending, () => open()) : progress.stage && underWay(visit, progress),
    current
      ? Pager.over(deployments.toReversed(), (some) => some.map(entry), "deployments").element
      : h("div", { class: "card" }, empty(t("No program is deployed"))),
  );
}

/**
 * @param {boolean} isSending
 * @param {() => void} open
 */
const ownNotice = (isSending, open) =>
  notice(
    isSending ? "info" : "bad",
    h(
      "div",
      { class: "row spread" },
      isSending ? t("Your deployment is under way.") : t("Your deployment was refused."),
      button(isSending ? t("Show its progress") : t("Show why"), open, "small"),
    ),
  );

/**
 * A deployment that began elsewhere, or before a reload.
 * @param {Visit} visit
 * @param {DeploymentProgress} progress
 */
function underWay({ signal, reload }, progress) {
  const bar = padded(stageBar(progress));
  followDeployment(signal, (now) => {
    fill(bar, stageBar(now));
    if (!now.stage) {
      reload();
    }
    return !now.stage;
  });
  return card(t("A deployment or its dry run is under way"), bar);
}
