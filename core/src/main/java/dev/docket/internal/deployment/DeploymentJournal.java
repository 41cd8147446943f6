package dev.docket.internal.deployment;

import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.StreamId;
import tools.jackson.databind.JsonNode;

/** Records that a program was put in force. */
@StoredAs("deployment.journal")
public record DeploymentJournal(
    long generation, String revision, JsonNode blueprint, IdLayout layout) {
  public static final StreamId STREAM = StreamId.of("deployment", "");

  public static DeploymentJournal of(Program program) {
    return new DeploymentJournal(
        program.generation(),
        program.blueprint().revision(),
        program.blueprint().source(),
        program.layout());
  }
}
