import { post, rpc } from "../protocol/http.js";
import { replayReport } from "./replay-report.js";

/** @import { Catalog } from "../protocol/catalog.js" */

/**
 * What a proposed program would have decided otherwise.
 * @param {Catalog} catalog
 * @param {{blueprint: unknown, since?: string}} proposal
 */
export async function whatIf(catalog, proposal) {
  /** @type {ReplayReport} */
  const report = await post("audit/replay", proposal);
  return replayReport(catalog, report, await alsoInForce(report.diverged));
}

/**
 * A record of an earlier program may differ because of any deployment since. The proposal is not
 * responsible where the program in force decides as it does.
 * @param {Divergence[]} diverged
 */
async function alsoInForce(diverged) {
  const { generation = 0, blueprint } = diverged.length > 0 ? await rpc("deployment", "get") : {};
  if (generation <= 1) {
    return [];
  }
  const records = diverged.map(({ recordId }) => recordId);
  /** @type {ReplayReport} */
  const inForce = await post("audit/replay", { blueprint, records });
  /** @param {Divergence} divergence */
  const key = ({ position, aspect, now }) =>
    JSON.stringify([position, aspect, now.status, now.code, now.detail]);
  const known = new Set(inForce.diverged.map(key));
  return diverged.filter((each) => known.has(key(each)));
}
