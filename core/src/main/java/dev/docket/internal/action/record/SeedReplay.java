package dev.docket.internal.action.record;

import static java.util.Objects.requireNonNullElse;

import dev.docket.decision.FunctionCall;
import dev.docket.decision.PolicyQuestion;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.pipeline.Decider;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LoggedEvent;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * Makes a recorded decision again, with the language, actor, instant, ids and adapters' answers of
 * its seed.
 */
public final class SeedReplay {
  private SeedReplay() {}

  /**
   * Decides the seed's request again. Throws {@link SeedState.NotInSeedException} if the decision
   * needs an adapter's answer, or a value from a {@link SeedState}, that the original did not read.
   */
  public static Decision decide(
      EffectiveBlueprint program, ActionSeed seed, State state, Trace trace) {
    return decide(program, seed, state, checksOf(seed), trace);
  }

  /** The answers that a seed has from adapters and uploads. */
  public static ExternalChecks checksOf(ActionSeed seed) {
    return new RecordedChecks(seed.reads());
  }

  /** With other checks, such as a recorder around {@link #checksOf}. */
  public static Decision decide(
      EffectiveBlueprint program,
      ActionSeed seed,
      State state,
      ExternalChecks checks,
      Trace trace) {
    Iterator<String> ids = seed.ids().iterator();
    var spare = new AtomicInteger();
    Supplier<String> nextId =
        () -> ids.hasNext() ? ids.next() : "unrecorded-" + spare.incrementAndGet();
    var inputs =
        new DecisionInputs(
            seed.actor(),
            seed.at(),
            nextId,
            checks,
            seed.language(),
            EffectSource.effectId(seed.actor(), seed.source()).isPresent());
    return Decider.decide(program, seed.request(), inputs, state, trace);
  }

  /** Whether a decision has the recorded outcome, results, events, planned effects and changes. */
  public static boolean matches(
      Program program, Decision decision, ActionJournal journal, List<LoggedEvent> instanceEvents) {
    if (!same(ActionJournal.of(decision), journal)
        || decision.changes().size() != instanceEvents.size()) {
      return false;
    }
    for (int i = 0; i < instanceEvents.size(); i++) {
      Decision.Change change = decision.changes().get(i);
      EntityCodec codec = program.codec(change.after().entity());
      LoggedEvent event = instanceEvents.get(i);
      if (!InstanceStream.of(event.stream())
              .equals(new InstanceStream(event.tenant(), codec.id(), change.after().id()))
          || !same(InstanceEvent.of(codec, change), withoutPriorValues(event.payload()))) {
        return false;
      }
    }
    return true;
  }

  private static Object withoutPriorValues(Object event) {
    return event instanceof InstanceEvent.Changed changed
        ? new InstanceEvent.Changed(changed.action(), changed.version(), null, changed.after())
        : event;
  }

  /** Compares the two as JSON, which is the form that the log stores. */
  private static boolean same(Object again, Object recorded) {
    return again.equals(recorded)
        || CanonicalJson.text(Json.tree(again)).equals(CanonicalJson.text(Json.tree(recorded)));
  }

  private static final class RecordedChecks implements ExternalChecks {
    private final RecordedReads reads;
    private final Deque<RecordedReads.PolicyVerdict> verdicts;

    private final Map<String, JsonNode> answers = new HashMap<>();

    RecordedChecks(RecordedReads reads) {
      this.reads = reads;
      this.verdicts = new ArrayDeque<>(reads.policies());
      reads
          .functions()
          .forEach(
              given ->
                  answers.put(
                      given.digest(), requireNonNullElse(given.answer(), Json.NODES.nullNode())));
    }

    @Override
    public JsonNode answer(FunctionCall call, String digest) {
      return Optional.ofNullable(answers.get(digest))
          .orElseThrow(() -> new SeedState.NotInSeedException(call.token()));
    }

    @Override
    public boolean permits(PolicyQuestion question) {
      RecordedReads.PolicyVerdict verdict =
          verdicts.stream()
              .filter(
                  given ->
                      given.binding().equals(question.binding())
                          && given.id().equals(question.id()))
              .findFirst()
              .orElseThrow(() -> new SeedState.NotInSeedException(question.token()));
      verdicts.removeFirstOccurrence(verdict);
      return verdict.permits();
    }

    @Override
    public Optional<FileValue> upload(String handle) {
      return Optional.ofNullable(reads.uploads().get(handle));
    }

    @Override
    public Optional<String> undeliverableReason(EffectDeclaration effect) {
      return Optional.ofNullable(reads.obstacles().get(effect.token()));
    }
  }
}
