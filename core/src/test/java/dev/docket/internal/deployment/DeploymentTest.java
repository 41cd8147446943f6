package dev.docket.internal.deployment;

import dev.docket.identity.Actor;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.json.Json;
import dev.docket.testing.AggregateFixtures;
import java.time.Instant;
import org.axonframework.test.aggregate.AggregateTestFixture;
import org.junit.jupiter.api.Test;

class DeploymentTest {
  private static final DeploymentJournal FIRST =
      new DeploymentJournal(1, "one", Json.object(), IdLayout.EMPTY);

  private final AggregateTestFixture<Deployment> fixture =
      AggregateFixtures.of(Deployment.class, DeploymentJournal.STREAM);

  @Test
  void aChangedProgramLeavesSeedJournalAndReceipt() {
    fixture
        .given(FIRST)
        .when(admit("two", 2, "k"))
        .expectEvents(
            seed("two", false),
            new DeploymentJournal(2, "two", Json.object(), IdLayout.EMPTY),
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
    return AggregateFixtures.<Deployment>call(
        deployment ->
            deployment.admit(
                seed(revision, key == null),
                new Program(generation, EffectiveBlueprint.EMPTY, IdLayout.EMPTY),
                key,
                "f"));
  }

  private static DeploymentSeed seed(String revision, boolean fromFile) {
    return new DeploymentSeed(Actor.of("root", "t"), Instant.EPOCH, revision, fromFile);
  }
}
