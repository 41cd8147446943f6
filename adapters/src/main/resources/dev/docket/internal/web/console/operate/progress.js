import { rpc } from "../protocol/http.js";
import { poll } from "../protocol/poll.js";
import { h } from "../ui/dom.js";
import { words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { muted } from "../ui/parts.js";

const PERCENT = new Intl.NumberFormat(undefined, { style: "percent", roundingMode: "floor" });

/** @type {Record<string, string>} */
const STAGES = {
  projecting: t("Filling the new tables"),
  comparing: t("Comparing computed values"),
  migrating: t("Migrating values"),
  checking: t("Checking the stored data"),
  recording: t("Recording the migrated values"),
  switching: t("Switching over"),
};

/**
 * Work may pass over the log several times, so it is shown as a share and not as a count.
 * @param {string} label
 * @param {number} done
 * @param {number} total
 */
export function progressBar(label, done, total) {
  const share = Math.min(done / Math.max(total, 1), 1);
  return h(
    "div",
    { class: "progress" },
    h("progress", { value: share, "aria-label": label }),
    muted(PERCENT.format(share)),
  );
}

/** @returns {Promise<DeploymentProgress>} */
export const deploymentProgress = () => rpc("deployment", "progress");

/** @param {DeploymentProgress} progress */
export function stageBar({ stage, done, total }) {
  const label = stage && (STAGES[stage] ?? words(stage));
  return label && [h("p", {}, label), progressBar(label, done, total)];
}

/**
 * If the server refuses to tell, the deployment's own answer says why.
 * @param {AbortSignal} signal
 * @param {(progress: DeploymentProgress) => boolean} answered true once it has seen enough
 */
export const followDeployment = (signal, answered) =>
  poll(deploymentProgress, signal, { answered }).catch(() => {});
