package dev.docket.internal.deployment;

import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCommand;
import java.util.List;

/**
 * The command that records, on a further log, deployments that {@code main} has decided. It answers
 * with the generation in force afterwards.
 */
public record CopyDeployments(List<Decided> deployments) implements AggregateCommand<Long> {
  /** A deployment as {@code main} holds it. Its receipt stays there. */
  public record Decided(DeploymentSeed seed, DeploymentJournal journal) {}

  @Override
  public StreamId stream() {
    return DeploymentJournal.STREAM;
  }
}
