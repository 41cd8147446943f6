package dev.docket.deployment;

import dev.docket.log.StoredAs;
import dev.docket.receipt.Receipt;

/** The stored result of a deployment's idempotency key. */
@StoredAs("deployment.receipt")
public record DeploymentReceipt(String key, String fingerprint, long generation, String revision)
    implements Receipt {
  public DeploymentResult result() {
    return new DeploymentResult(generation, revision, true);
  }
}
