package dev.docket.deployment;

import dev.docket.log.StoredAs;
import dev.docket.log.StreamId;
import tools.jackson.databind.JsonNode;

/** A program went live. */
@StoredAs("deployment.journal")
public record DeploymentJournal(
    long generation, String revision, JsonNode blueprint, Layout layout) {
  public static final StreamId STREAM = StreamId.of("deployment", "");
}
