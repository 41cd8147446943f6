package dev.docket.audit;

import dev.docket.action.ActionResult;
import dev.docket.action.DryRun;
import dev.docket.action.Status;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.StoredRecord;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A record in a list.
 *
 * @param position of its last event
 * @param at when it was first attempted
 * @param commands the first {@link #MAX_COMMANDS} of the {@code commandCount} that were sent; an
 *     abridged refusal has no more than those committed and the one refused
 * @param code of its error, with the {@code token} of the check that raised it
 */
public record RecordSummary(
    String recordId,
    Status status,
    long position,
    Instant at,
    String actor,
    @Nullable String source,
    String correlationId,
    @Nullable String causationId,
    List<Sent> commands,
    int commandCount,
    @Nullable String code,
    @Nullable String token,
    @Nullable DryRun dryRun) {
  public static final int MAX_COMMANDS = 20;

  /** A command, with the id that it was sent with or given. */
  public record Sent(String action, @Nullable String id) {}

  public static RecordSummary of(StoredRecord record) {
    ActionSeed seed = record.firstSeed();
    List<Submission.Command> orders = seed.request().commands();
    List<ActionResult> results = record.collect(ActionJournal::results);
    Problem error = record.error();
    return new RecordSummary(
        record.recordId(),
        record.status(),
        record.position(),
        seed.at(),
        seed.actor().id(),
        seed.source(),
        record.correlationId(),
        seed.causationId(),
        IntStream.range(0, Math.min(orders.size(), MAX_COMMANDS))
            .mapToObj(
                i ->
                    new Sent(
                        orders.get(i).action(),
                        i < results.size() ? results.get(i).id() : orders.get(i).id()))
            .toList(),
        record.commandCount(),
        error == null ? null : error.code(),
        error == null ? null : error.token(),
        record.dryRun());
  }
}
