package dev.docket.internal.deployment;

import dev.docket.deployment.DeploymentResult;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import java.time.Instant;
import org.axonframework.test.aggregate.AggregateTestFixture;
import org.junit.jupiter.api.Test;

class DeploymentTest {
  private static final DeploymentJournal FIRST =
      new DeploymentJournal(1, "one", Json.object(), IdLayout.EMPTY);

  private final AggregateTestFixture<Deployment> fixture =
      new AggregateTestFixture<>(Deployment.class);

  @Test
  void theFirstProgramIsGenerationOne() {
    fixture
        .givenNoPriorActivity()
        .when(deploy("one", 1, "k"))
        .expectEvents(seed("one", false), FIRST, new DeploymentReceipt("k", "f", 1, "one"))
        .expectResultMessagePayload(new DeploymentResult(1, "one", false));
  }

  @Test
  void aChangedProgramLeavesSeedJournalAndReceipt() {
    fixture
        .given(FIRST)
        .when(deploy("two", 2, "k"))
        .expectEvents(
            seed("two", false),
            new DeploymentJournal(2, "two", Json.object(), IdLayout.EMPTY),
            new DeploymentReceipt("k", "f", 2, "two"));
  }

  @Test
  void anUnchangedOneLeavesOnlyItsReceipt() {
    fixture
        .given(FIRST)
        .when(deploy("one", 1, "k"))
        .expectEvents(new DeploymentReceipt("k", "f", 1, "one"));
  }

  @Test
  void theServersFileIsNotedEvenIfItIsInForceAlready() {
    fixture.given(FIRST).when(deploy("one", 1, null)).expectEvents(seed("one", true));
  }

  @Test
  void noGenerationIsSkipped() {
    fixture.given(FIRST).when(deploy("two", 3, "k")).expectException(IllegalStateException.class);
  }

  private static DeployProgram deploy(String revision, long generation, String key) {
    return new DeployProgram(
        Actor.of("root", "t"),
        Instant.EPOCH,
        generation,
        revision,
        Json.object(),
        IdLayout.EMPTY,
        key,
        "f");
  }

  private static DeploymentSeed seed(String revision, boolean fromFile) {
    return new DeploymentSeed(Actor.of("root", "t"), Instant.EPOCH, revision, fromFile);
  }
}
