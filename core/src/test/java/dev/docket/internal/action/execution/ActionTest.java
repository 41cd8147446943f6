package dev.docket.internal.action.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.axonframework.test.matchers.Matchers.matches;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ActionResult;
import dev.docket.action.Status;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.execution.RecordCommand.ExecuteRequest;
import dev.docket.internal.action.execution.RecordCommand.RecordDryRun;
import dev.docket.internal.action.execution.RecordCommand.ResumeRequest;
import dev.docket.internal.action.instance.InstanceRecorder;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionReceipt;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.deployment.Program;
import dev.docket.testing.InMemoryView;
import dev.docket.value.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.axonframework.eventhandling.EventMessage;
import org.axonframework.test.aggregate.AggregateTestFixture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ActionTest {
  private static final Actor ANN = Actor.of("ann", "t", "clerk");
  private static final Instant NOW = Instant.parse("2026-03-02T09:00:00Z");
  private static final String PROGRAM =
      """
      blueprint: b
      roles: [clerk]
      modules:
        m:
          entities:
            note:
              facets:
                identity:
                  fields:
                    size: {type: integer, min: 0}
                  actions:
                    create: {roles: [clerk]}
      """;

  private final InMemoryView view = new InMemoryView();
  private final AggregateTestFixture<Action> fixture = new AggregateTestFixture<>(Action.class);
  private final Listener listener = new Listener();

  private static final class Listener implements DecisionListener {
    final List<String> heard = new ArrayList<>();
    RuntimeException failure;

    @Override
    public Map<String, String> onDecision(
        String recordId, ActionSeed seed, Decision decision, String sendingEffect) {
      if (failure != null) {
        throw failure;
      }
      heard.add(recordId + " " + decision.status() + " " + sendingEffect);
      return Map.of();
    }

    @Override
    public String effectStatus(String tenant, String effectId) {
      throw new UnsupportedOperationException();
    }
  }

  @BeforeEach
  void collaborators() {
    view.deploy(PROGRAM);
    // No request here has evidence, so there is no evidence store.
    fixture.registerInjectableResource(new RequestDecider(view, ExternalChecks.NONE, null));
    fixture.registerInjectableResource(new InstanceRecorder(InMemoryView.repositories()));
    fixture.registerInjectableResource(listener);
  }

  @Test
  void aCommittedRequestAppliesItsSeedJournalAndReceipt() {
    PreparedRequest request = request("k", 1);
    fixture
        .givenNoPriorActivity()
        .when(new ExecuteRequest("r", request, NOW, null, null))
        .expectEvents(
            seed(request, 0, "n0"),
            journal(Status.COMMITTED, "n0"),
            new ActionReceipt("ann", "k", request.fingerprint(), "r"));
  }

  @Test
  void aRequestWithoutAKeyHasNoReceipt() {
    PreparedRequest request = request(null, 1);
    fixture
        .givenNoPriorActivity()
        .when(new ExecuteRequest("r", request, NOW, "e", null))
        .expectEvents(seed(request, 0, "n0"), journal(Status.COMMITTED, "n0"));
    assertThat(listener.heard).containsExactly("r COMMITTED e");
  }

  @Test
  void aRefusalIsRecordedAndLeavesItsKeyUnused() {
    PreparedRequest request = request("k", -1);
    fixture
        .givenNoPriorActivity()
        .when(new ExecuteRequest("r", request, NOW, null, null))
        .expectEventsMatching(
            matches(
                (List<EventMessage<?>> events) ->
                    events.size() == 2
                        && events.get(0).getPayload().equals(seed(request, 0))
                        && events.get(1).getPayload() instanceof ActionJournal journal
                        && journal.status() == Status.DENIED
                        && journal.error().is(ErrorCode.PAYLOAD_INVALID)));
  }

  @Test
  void aPartialRecordResumesAfterItsCommittedCommandsUnderItsFirstReceipt() {
    PreparedRequest request = request("k", 1, 2);
    fixture
        .given(
            seed(request, 0, "n0"),
            journal(Status.PARTIAL, "n0"),
            request.receipt(view.program(), "r").get())
        .when(new ResumeRequest("r", request, NOW))
        .expectEvents(seed(request, 1, "n1"), journal(Status.COMMITTED, "n1"));
  }

  @Test
  void aCommittedRecordTakesNoFurtherAttempt() {
    PreparedRequest request = request("k", 1);
    fixture
        .given(seed(request, 0, "n0"), journal(Status.COMMITTED, "n0"))
        .when(new ResumeRequest("r", request, NOW))
        .expectException(IllegalStateException.class)
        .expectNoEvents();
  }

  @Test
  void attemptsAreLimited() {
    PreparedRequest request = request("k", 1, 2);
    List<Object> given = new ArrayList<>(List.of(seed(request, 0), journal(Status.PARTIAL, "n0")));
    for (int attempt = 1; attempt < Action.MAX_ATTEMPTS; attempt++) {
      given.addAll(List.of(seed(request, 1), journal(Status.PARTIAL)));
    }
    fixture
        .given(given)
        .when(new ResumeRequest("r", request, NOW))
        .expectException(IllegalStateException.class)
        .expectNoEvents();
  }

  @Test
  void aRefusalAfterTheSeedIsAFault() {
    listener.failure = ErrorCode.NOT_FOUND.refusal("No.");
    fixture
        .givenNoPriorActivity()
        .when(new ExecuteRequest("r", request("k", 1), NOW, null, null))
        .expectException(IllegalStateException.class)
        .expectNoEvents();
  }

  @Test
  void aDryRunsRefusalIsStoredAsItWasDecided() {
    ActionSeed seed = seed(request("k", 1), 0);
    ActionJournal journal = ActionJournal.denied(ErrorCode.ACCESS_DENIED.problem("No."));
    fixture
        .givenNoPriorActivity()
        .when(new RecordDryRun("r", new Attempt(seed, journal, 0, 0)))
        .expectResultMessagePayload("r")
        .expectEvents(seed, journal);
    assertThat(listener.heard).isEmpty();
  }

  /** Creates n0, n1 and so on with these sizes, each as its own atomic unit. */
  private static PreparedRequest request(String key, int... sizes) {
    List<ActionCommand> commands =
        IntStream.range(0, sizes.length)
            .mapToObj(n -> ActionCommand.of("m.note.create", "n" + n, Map.of("size", sizes[n])))
            .toList();
    return PreparedRequest.of(
        ANN,
        ActionRequest.of(commands).withKey(key).withAtomicity(ActionRequest.Atomicity.COMMAND));
  }

  /** The seed of a decision that found these ids unused. */
  private ActionSeed seed(PreparedRequest request, int first, String... unusedIds) {
    Program program = view.program();
    int entity = program.codec(program.blueprint().entity("m.note")).id();
    List<RecordedReads.InstanceRead> instances =
        Stream.of(unusedIds)
            .map(id -> new RecordedReads.InstanceRead(entity, id, 0, 0, null))
            .toList();
    var reads =
        new RecordedReads(
            instances, List.of(), List.of(), Map.of(), List.of(), List.of(), Map.of(), Map.of());
    return ActionSeed.of(request.submission(first), ANN, NOW, program, null, List.of(), reads);
  }

  private static ActionJournal journal(Status status, String... created) {
    List<ActionResult> results =
        Stream.of(created)
            .map(id -> new ActionResult("m.note.identity.create", id, 1, Values.EMPTY))
            .toList();
    return new ActionJournal(
        status, results, List.of(), List.of(), List.of(), Map.of(), null, null);
  }
}
