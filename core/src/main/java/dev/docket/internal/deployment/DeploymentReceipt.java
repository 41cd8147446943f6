package dev.docket.internal.deployment;

import dev.docket.deployment.DeploymentResult;
import dev.docket.internal.log.Receipt;
import dev.docket.internal.log.StoredAs;

/** The stored result of a deployment's idempotency key. */
@StoredAs("deployment.receipt")
public record DeploymentReceipt(String key, String fingerprint, long generation, String revision)
    implements Receipt {
  public DeploymentResult result() {
    return new DeploymentResult(generation, revision, true);
  }
}
