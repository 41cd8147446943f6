package dev.docket.record;

import dev.docket.blueprint.EffectDeclaration;
import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.decision.Advice;
import dev.docket.decision.Circumstances;
import dev.docket.decision.Decider;
import dev.docket.decision.Decision;
import dev.docket.decision.PolicyQuestion;
import dev.docket.decision.Trace;
import dev.docket.deployment.EntityCodec;
import dev.docket.deployment.Program;
import dev.docket.instance.InstanceEvent;
import dev.docket.instance.InstanceStream;
import dev.docket.json.CanonicalJson;
import dev.docket.json.Json;
import dev.docket.log.Recorded;
import dev.docket.state.State;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Makes a recorded decision again, with the language, actor, instant, ids and adapters' answers of
 * its seed.
 */
public final class Replay {
  private Replay() {}

  /**
   * Decides the seed's request again. Throws {@link SeedState.NotInSeedException} if the decision
   * needs an adapter's answer, or a value from a {@link SeedState}, that the original did not read.
   */
  public static Decision decide(
      EffectiveBlueprint program, ActionSeed seed, State state, Trace trace) {
    Iterator<String> ids = seed.ids().iterator();
    var spare = new AtomicInteger();
    Supplier<String> nextId =
        () -> ids.hasNext() ? ids.next() : "unrecorded-" + spare.incrementAndGet();
    return Decider.decide(
        program,
        seed.request(),
        new Circumstances(
            seed.actor(), seed.at(), nextId, new SeedAdvice(seed.reads()), seed.language()),
        state,
        trace);
  }

  /** Whether a decision has the recorded outcome, results, events, planned effects and changes. */
  public static boolean matches(
      Program program, Decision decision, ActionJournal journal, List<Recorded> instanceEvents) {
    if (!same(ActionJournal.of(decision), journal)
        || decision.changes().size() != instanceEvents.size()) {
      return false;
    }
    for (int i = 0; i < instanceEvents.size(); i++) {
      Decision.Change change = decision.changes().get(i);
      EntityCodec codec = program.codec(change.after().entity());
      Recorded event = instanceEvents.get(i);
      if (!InstanceStream.of(event.stream())
              .equals(new InstanceStream(event.tenant(), codec.id(), change.after().id()))
          || !same(InstanceEvent.of(codec, change), event.payload())) {
        return false;
      }
    }
    return true;
  }

  /** Compares the two as JSON, which is the form that the log stores. */
  private static boolean same(Object again, Object recorded) {
    return again.equals(recorded)
        || CanonicalJson.text(Json.tree(again)).equals(CanonicalJson.text(Json.tree(recorded)));
  }

  private static final class SeedAdvice implements Advice {
    private final Reads reads;
    private final Deque<Reads.Verdict> verdicts;

    SeedAdvice(Reads reads) {
      this.reads = reads;
      this.verdicts = new ArrayDeque<>(reads.policies());
    }

    @Override
    public boolean permits(PolicyQuestion question) {
      Reads.Verdict verdict =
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
    public Optional<String> obstacle(EffectDeclaration effect) {
      return Optional.ofNullable(reads.obstacles().get(effect.token()));
    }
  }
}
