package dev.docket.internal.action.record;

import static java.util.Objects.requireNonNullElse;

import dev.docket.action.ActionRecord;
import dev.docket.action.DryRun;
import dev.docket.action.Status;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.request.NameRules;
import dev.docket.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A record with all its attempts.
 *
 * @param position of its last event
 */
public record StoredRecord(String recordId, List<Attempt> attempts, long position) {

  public static final String KIND = "action";

  private static final Set<String> AFTER_SEED =
      LogFormat.CODEC.namesOf(List.of(ActionJournal.class, ActionReceipt.class));

  public static StreamId stream(String tenant, String recordId) {
    return StreamId.of(KIND, tenant, recordId);
  }

  public static Optional<StoredRecord> read(LogReader log, String tenant, String recordId) {
    return of(recordId, log.wholeStream(stream(tenant, recordId).encode()));
  }

  /**
   * The record that begins with a seed, in the log {@link LogReader#of} its tenant. Unless it is
   * partial, all of it is in that seed's unit of work.
   */
  public static StoredRecord read(LogReader log, LogEntry firstSeed) {
    String recordId = StreamId.parse(firstSeed.stream()).parts().get(0);
    List<LogEntry> unit = new ArrayList<>(List.of(firstSeed));
    log.forEach(firstSeed.position(), log.endOfUnit(firstSeed.position()), AFTER_SEED, unit::add);
    unit.removeIf(entry -> !entry.stream().equals(firstSeed.stream()));
    return of(recordId, unit)
        .filter(record -> record.status() != Status.PARTIAL)
        .or(() -> read(log, firstSeed.tenant(), recordId))
        .orElseThrow();
  }

  private static Optional<StoredRecord> of(String recordId, List<LogEntry> entries) {
    List<Attempt> attempts = new ArrayList<>();
    LoggedEvent previous = null;
    for (LogEntry entry : entries) {
      LoggedEvent event = LogFormat.CODEC.decode(entry);
      if (event.payload() instanceof ActionJournal journal && previous != null) {
        attempts.add(
            new Attempt(
                (ActionSeed) previous.payload(), journal, previous.position(), event.position()));
      }
      previous = event;
    }
    return previous == null
        ? Optional.empty()
        : Optional.of(new StoredRecord(recordId, attempts, previous.position()));
  }

  /** The record, for its requester or an auditor. To anyone else it does not exist. */
  public static StoredRecord readFor(Actor viewer, LogReader log, String recordId) {
    return Optional.of(recordId)
        .filter(id -> NameRules.isValid(id, FieldValues.MAX_ID_LENGTH))
        .flatMap(id -> read(log, viewer.tenant(), id))
        .filter(
            record ->
                viewer.has(Roles.AUDITOR) || record.firstSeed().actor().id().equals(viewer.id()))
        .orElseThrow(() -> ErrorCode.NOT_FOUND.refusal("There is no such record."));
  }

  /** The positions of its {@code instance.erased} events, each of which began an erasure. */
  public List<Long> erasures(LogReader log) {
    Set<String> erased = LogFormat.CODEC.namesOf(List.of(InstanceEvent.Erased.class));
    LogReader own = log.of(firstSeed().actor().tenant());
    List<Long> positions = new ArrayList<>();
    attempts.forEach(
        attempt ->
            own.forEach(
                attempt.seedPosition(),
                attempt.journalPosition(),
                erased,
                entry -> positions.add(entry.position())));
    return positions;
  }

  /** As its first attempt left it. If it has been resumed, that attempt ended with a receipt. */
  public StoredRecord asFirstDecided() {
    Attempt first = attempts.get(0);
    return attempts.size() == 1
        ? this
        : new StoredRecord(recordId, List.of(first), first.journalPosition() + 1);
  }

  public ActionSeed firstSeed() {
    return attempts.get(0).seed();
  }

  public Attempt lastAttempt() {
    return attempts.get(attempts.size() - 1);
  }

  /** Present if the record is of a dry run, whose request was never executed. */
  public @Nullable DryRun dryRun() {
    RefusalOutline abridged = lastAttempt().journal().abridged();
    return abridged == null ? null : abridged.dryRun();
  }

  /** How many commands the request had. */
  public int commandCount() {
    RefusalOutline abridged = attempts.get(0).journal().abridged();
    return abridged == null ? firstSeed().request().commands().size() : abridged.commandCount();
  }

  public int committedCommands() {
    return attempts.stream().mapToInt(attempt -> attempt.journal().results().size()).sum();
  }

  public Status status() {
    Status status = lastAttempt().journal().status();
    return status != Status.COMMITTED && committedCommands() > 0 ? Status.PARTIAL : status;
  }

  /** The request's correlation id, or the record's id if it had none. */
  public String correlationId() {
    return requireNonNullElse(firstSeed().correlationId(), recordId);
  }

  /** One list from every attempt's journal, concatenated in order. */
  public <T> List<T> collect(Function<ActionJournal, List<T>> part) {
    return attempts.size() == 1
        ? part.apply(lastAttempt().journal())
        : attempts.stream().flatMap(attempt -> part.apply(attempt.journal()).stream()).toList();
  }

  /**
   * The last attempt's error. The record holds a refusal's cause, so its id serves as the errorId.
   */
  public @Nullable Problem error() {
    Problem error = lastAttempt().journal().error();
    return error == null
        ? null
        : error
            .withMetadata("errorId", error.metadata().getOrDefault("errorId", recordId))
            .withMetadata("correlationId", correlationId());
  }

  /**
   * The record as the viewer may see it. {@code statuses} says how an effect now stands, given its
   * id.
   */
  public ActionRecord toActionRecord(
      Actor viewer, boolean deduped, UnaryOperator<String> statuses) {
    boolean auditor = viewer.has(Roles.AUDITOR);
    return new ActionRecord(
        recordId,
        status(),
        position,
        lastAttempt().seed().revision(),
        deduped,
        lastAttempt().seed().at(),
        correlationId(),
        collect(ActionJournal::results),
        collect(ActionJournal::evidence),
        collect(ActionJournal::events).stream()
            .map(
                event ->
                    new ActionRecord.Event(
                        event.name(),
                        auditor || event.direct() ? Values.of(event.payload()) : null))
            .toList(),
        collect(ActionJournal::effects).stream()
            .map(
                effect ->
                    new ActionRecord.Effect(
                        effect.effectId(), effect.name(), statuses.apply(effect.effectId())))
            .toList(),
        error());
  }
}
