package dev.docket.internal.action.execution;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.action.ActionRequest;
import dev.docket.action.DryRun;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.action.record.RefusalOutline;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.writer.WriterGateway;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Records the plans, preflights and capability checks that were refused because of values that
 * their caller cannot read. A series of such requests can reveal the value, so auditors need to see
 * it.
 *
 * <p>For each actor, check and hour it records the 1st, 2nd, 4th, 8th refusal and so on, and the
 * first for each of a few sets of instances. The log therefore grows slowly however many there are,
 * and refusals by one check never displace those by another.
 */
public final class DryRunAudit {
  static final int MAX_INSTANCE_SETS = 32;

  private static final Duration WINDOW = Duration.ofHours(1);
  private static final int MAX_SERIES = 5_000;

  /** A refusal to record, with the trace of its decision. */
  public record HiddenValueRefusal(
      String kind,
      Program program,
      Actor actor,
      Instant at,
      Submission submission,
      @Nullable ActionRequest request,
      Trace trace,
      Problem error) {}

  /** An answer that may be returned only after its refusals, if any, have been recorded. */
  public record Pending<T>(T answer, List<HiddenValueRefusal> refusals) {}

  private record Key(String tenant, String actor, String check) {}

  private final Cache<Key, Series> series =
      Caffeine.newBuilder().maximumSize(MAX_SERIES).expireAfterWrite(WINDOW).build();
  private final WriterGateway writer;

  public DryRunAudit(WriterGateway writer) {
    this.writer = writer;
  }

  /** Records the refusals, then completes with the answer. It fails if they cannot be recorded. */
  public <T> CompletableFuture<T> release(Pending<T> pending) {
    return CompletableFuture.allOf(
            pending.refusals().stream().map(this::record).toArray(CompletableFuture<?>[]::new))
        .thenApply(recorded -> pending.answer());
  }

  private CompletableFuture<?> record(HiddenValueRefusal refusal) {
    Problem error = refusal.error();
    String check = requireNonNullElse(error.token(), "") + " " + error.code();
    var key = new Key(refusal.actor().tenant(), refusal.actor().id(), check);
    return series.get(key, absent -> new Series()).add(refusal);
  }

  private static Attempt attempt(HiddenValueRefusal refusal, long count) {

    Submission sent = refusal.submission();
    ActionSeed seed =
        ActionSeed.of(
            new Submission(sent.commands(), sent.atomicity(), 0, sent.maxWrites()),
            refusal.actor(),
            refusal.at(),
            refusal.program(),
            refusal.request(),
            List.of(),
            RecordedReads.NONE);
    var denied = new Attempt(seed, ActionJournal.denied(refusal.error()), 0, 0);
    var dryRun = new DryRun(refusal.kind(), count);
    return RefusalOutline.of(denied, RecordedReads.NONE, refusal.trace(), dryRun);
  }

  private final class Series {
    private final Set<Integer> instanceSets = new HashSet<>();
    private long count;
    private CompletableFuture<?> last = CompletableFuture.completedFuture(null);

    /** A refusal that is only counted waits until the last recorded one is durable. */
    synchronized CompletableFuture<?> add(HiddenValueRefusal refusal) {
      count++;
      boolean otherInstances =
          instanceSets.size() < MAX_INSTANCE_SETS
              && instanceSets.add(
                  refusal.trace().read().stream().map(Row::key).toList().hashCode());
      if (otherInstances || Long.bitCount(count) == 1 || last.isCompletedExceptionally()) {
        last =
            writer.send(
                new RecordCommand.RecordDryRun(
                    TimeOrderedIds.next(refusal.at()), attempt(refusal, count)));
      }
      return last;
    }
  }
}
