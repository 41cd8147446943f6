package dev.docket.internal.action.execution;

import dev.docket.action.ActionRequest;
import dev.docket.action.ActionResult;
import dev.docket.action.Status;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionReceipt;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.json.Json;
import dev.docket.testing.AggregateFixtures;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.axonframework.test.aggregate.AggregateTestFixture;
import org.junit.jupiter.api.Test;

class ActionTest {
  private static final ActionReceipt RECEIPT = new ActionReceipt("ann", "k", "f", "r");

  private final AggregateTestFixture<Action> fixture =
      AggregateFixtures.of(Action.class, Action.stream("t", "r"));

  @Test
  void aPartialRecordGoesOnUnderItsFirstReceipt() {
    fixture
        .given(seed(0), journal(Status.PARTIAL, 1), RECEIPT)
        .when(attempt(1, journal(Status.COMMITTED, 1)))
        .expectEvents(seed(1), journal(Status.COMMITTED, 1));
  }

  @Test
  void noCommandIsRepeated() {
    fixture
        .given(seed(0), journal(Status.PARTIAL, 1), RECEIPT)
        .when(attempt(0, journal(Status.COMMITTED, 2)))
        .expectException(IllegalStateException.class);
  }

  @Test
  void aCommittedRecordIsClosed() {
    fixture
        .given(seed(0), journal(Status.COMMITTED, 1), RECEIPT)
        .when(attempt(1, journal(Status.COMMITTED, 1)))
        .expectException(IllegalStateException.class);
  }

  private static Object attempt(int first, ActionJournal journal) {
    return AggregateFixtures.<Action>call(
        action -> {
          action.begin(seed(first));
          action.conclude(journal, RECEIPT);
        });
  }

  private static ActionSeed seed(int first) {
    return new ActionSeed(
        new Submission(List.of(), ActionRequest.Atomicity.COMMAND, first, null),
        Actor.of("ann", "t"),
        Instant.EPOCH,
        1,
        "rev",
        null,
        null,
        null,
        List.of(),
        RecordedReads.NONE);
  }

  private static ActionJournal journal(Status status, int results) {
    return new ActionJournal(
        status,
        Collections.nCopies(results, new ActionResult("a", "1", 1, Json.object())),
        List.of(),
        List.of(),
        List.of(),
        Map.of(),
        null);
  }
}
