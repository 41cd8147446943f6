package dev.docket.internal.deployment;

import dev.docket.deployment.DeploymentResult;
import dev.docket.identity.Actor;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCommand;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The command that records a linked and checked program as the one in force.
 *
 * @param generation the one in force afterwards, which is the current one if the program is
 *     unchanged
 * @param key null for the server's own file, which needs no receipt
 */
public record DeployProgram(
    Actor actor,
    Instant at,
    long generation,
    String revision,
    JsonNode blueprint,
    IdLayout layout,
    @Nullable String key,
    String fingerprint)
    implements AggregateCommand<DeploymentResult> {
  @Override
  public StreamId stream() {
    return DeploymentJournal.STREAM;
  }
}
