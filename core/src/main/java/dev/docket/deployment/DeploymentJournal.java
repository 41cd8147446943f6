package dev.docket.deployment;

import dev.docket.log.StoredAs;
import dev.docket.log.StreamId;
import tools.jackson.databind.JsonNode;

/** Records that a program was put in force. */
@StoredAs("deployment.journal")
public record DeploymentJournal(
    long generation, String revision, JsonNode blueprint, Layout layout) {
  public static final StreamId STREAM = StreamId.of("deployment", "");
}
