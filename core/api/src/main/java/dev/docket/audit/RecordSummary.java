package dev.docket.audit;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.docket.action.ActionRecord;
import dev.docket.action.DryRun;
import dev.docket.action.Status;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record in a list.
 *
 * @param position of its last event
 * @param at when it was first attempted
 * @param commands the first {@link #MAX_COMMANDS} of the {@code commandCount} that were sent; an
 *     abridged refusal has no more than those committed and the one refused
 * @param evidence its first {@link #MAX_COMMANDS} documents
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
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<ActionRecord.Evidence> evidence,
    @Nullable String code,
    @Nullable String token,
    @Nullable DryRun dryRun) {
  public static final int MAX_COMMANDS = 20;

  /** A command, with the id that it was sent with or given. */
  public record Sent(String action, @Nullable String id) {}
}
