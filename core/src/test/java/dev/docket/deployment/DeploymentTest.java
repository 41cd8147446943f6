package dev.docket.deployment;

import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.identity.Actor;
import dev.docket.json.Json;
import dev.docket.testing.Fixtures;
import java.time.Instant;
import org.axonframework.test.aggregate.AggregateTestFixture;
import org.junit.jupiter.api.Test;

class DeploymentTest {
  private static final DeploymentJournal FIRST =
      new DeploymentJournal(1, "one", Json.object(), Layout.EMPTY);

  private final AggregateTestFixture<Deployment> fixture =
      Fixtures.of(Deployment.class, DeploymentJournal.STREAM);

  @Test
  void aChangedProgramLeavesSeedJournalAndReceipt() {
    fixture
        .given(FIRST)
        .when(admit("two", 2, "k"))
        .expectEvents(
            seed("two", false),
            new DeploymentJournal(2, "two", Json.object(), Layout.EMPTY),
            new DeploymentReceipt("k", "f", 2, "two"));
  }

  @Test
  void anUnchangedOneLeavesOnlyItsReceipt() {
    fixture
        .given(FIRST)
        .when(admit("one", 1, "k"))
        .expectEvents(new DeploymentReceipt("k", "f", 1, "one"));
  }

  @Test
  void theServersFileIsNotedEvenIfItIsInForceAlready() {
    fixture.given(FIRST).when(admit("one", 1, null)).expectEvents(seed("one", true));
  }

  @Test
  void noGenerationIsSkipped() {
    fixture.given(FIRST).when(admit("two", 3, "k")).expectException(IllegalStateException.class);
  }

  private static Object admit(String revision, long generation, String key) {
    return Fixtures.<Deployment>call(
        deployment ->
            deployment.admit(
                seed(revision, key == null),
                new Program(generation, EffectiveBlueprint.EMPTY, Layout.EMPTY),
                key,
                "f"));
  }

  private static DeploymentSeed seed(String revision, boolean fromFile) {
    return new DeploymentSeed(Actor.of("root", "t"), Instant.EPOCH, revision, fromFile);
  }
}
