package dev.docket.deployment;

import dev.docket.api.AdminCommand;
import dev.docket.identity.Actor;
import dev.docket.value.AnyValue;
import org.jspecify.annotations.Nullable;

/**
 * Admits a program: links it, checks it against the data, and puts it in force for every tenant.
 *
 * @param blueprint the program as a JSON object, or as YAML text
 * @param ifGeneration 0 asserts that nothing is deployed
 * @param idempotencyKey required, except that a dry run takes none
 */
public record ApplyDeployment(
    Actor actor,
    AnyValue blueprint,
    boolean dryRun,
    @Nullable Long ifGeneration,
    @Nullable String idempotencyKey)
    implements AdminCommand<DeploymentResult> {

  public static ApplyDeployment of(Actor actor, String yaml, String idempotencyKey) {
    return new ApplyDeployment(actor, AnyValue.of(yaml), false, null, idempotencyKey);
  }
}
