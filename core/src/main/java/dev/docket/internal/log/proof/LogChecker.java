package dev.docket.internal.log.proof;

import dev.docket.internal.json.Json;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.EventCodec;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.RemovalEvent;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.proof.SpillingIndex.Entry;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Finding;
import dev.docket.proof.Finding.Kind;
import dev.docket.proof.Verification;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a log's entries in order, whether they come from a database or an export: the hash chain,
 * positions, stream sequences, units of work, cited documents, redactions, removals and moves.
 */
public final class LogChecker implements AutoCloseable {
  private static final long SUPPLIED = 0;
  private static final long CITED = 1;

  private final @Nullable Checkpoint checkpoint;
  private final SpillingIndex sequences = new SpillingIndex();
  private final SpillingIndex documents = new SpillingIndex();
  private final RedactionCheck redactions = new RedactionCheck();
  private final RemovalCheck removals = new RemovalCheck();
  private final DepartureCheck departures = new DepartureCheck();
  private final ArrivalCheck arrivals = new ArrivalCheck(removals, departures);

  /** By tenant, its removed entries that the checkpoint covers, until their removal is met. */
  private final Map<String, Long> removedUnderCheckpoint = new HashMap<>();

  private long position;
  private byte[] link = HashChain.origin();
  private long timeMicros = Long.MIN_VALUE;
  private long leftInUnit;
  private long events;
  private long citations;
  private long redactionsSinceCheckpoint;

  /** The checkpoint's signature is the caller's to check. */
  public LogChecker(@Nullable Checkpoint checkpoint) {
    this.checkpoint = checkpoint;
  }

  /**
   * Runs {@code reading}, which must pass every entry to {@link #accept} in order and may throw
   * {@link LogDamageException}. Returns the finding with the lowest position.
   */
  public Optional<Finding> firstFinding(Runnable reading) {
    Optional<Finding> stop = Optional.empty();
    try {
      reading.run();
      requireEnd();
    } catch (LogDamageException damage) {
      stop = Optional.of(damage.finding());
    }
    return Stream.of(
            brokenSequence(),
            missingDocument(),
            unauthorizedStep(),
            stop.or(this::unprovenEntry).or(removals::firstUnprovenEntry))
        .flatMap(Optional::stream)
        .min(Comparator.comparing(Finding::position, Comparator.nullsLast(Long::compare)));
  }

  /**
   * Takes the next entry, and returns the documents that it cites.
   *
   * @param line of an export, or 0
   */
  public List<EvidenceCitation> accept(LogEntry entry, long line) {
    requireChained(entry);
    LoggedEvent event = decode(entry);
    requireConsistent(entry, event);
    removals.accept(entry, line);
    if (event.payload() instanceof RemovalEvent removal) {
      removals.accept(entry, removal);
    }
    if (!entry.isRemoved()) { // A tenant that comes back begins its streams again.
      sequences.add(entry.stream(), new Entry(entry.sequence(), entry.position(), line));
      redactions.accept(entry, event, line);
    }
    arrivals.accept(entry, event);
    departures.accept(entry, event.payload());
    long before = position;
    position = entry.position();
    link = entry.link();
    events++;
    timeMicros = entry.timeMicros();
    leftInUnit = event.endOfStoredUnit() - position;
    if (checkpoint != null) {
      requireCheckpoint(checkpoint, before);
      countRedactions(entry, event.payload(), checkpoint.position());
    }
    List<EvidenceCitation> cited = EvidenceCitation.in(event);
    citations += cited.size();
    return cited;
  }

  /** A checkpoint is of an entry, so one that falls into a gap is of another history. */
  private void requireCheckpoint(Checkpoint kept, long before) {
    if (before < kept.position()
        && kept.position() <= position
        && (kept.position() != position || !kept.link().equals(link()))) {
      throw damage(
          Kind.CHECKPOINT,
          kept.position(),
          "The link is not the checkpoint's. The log was rewritten here or earlier, or is another log.");
    }
  }

  private void countRedactions(LogEntry entry, Object payload, long covered) {
    boolean later = entry.position() > covered;
    if (!later && entry.isRemoved()) {
      removedUnderCheckpoint.merge(entry.tenant(), 1L, Long::sum);
    } else if (later && !entry.isCopy() && payload instanceof ErasureEvent.Step step) {
      redactionsSinceCheckpoint += step.copies().headMap(covered + 1).size();
    } else if (payload instanceof RemovalEvent.Started removal) {
      Long entries = removedUnderCheckpoint.remove(removal.tenant());
      redactionsSinceCheckpoint += later && entries != null ? entries : 0;
    }
  }

  /** Whether the entries so far end during a tenant's removal. */
  public boolean isRemovalUnderWay() {
    return removals.isUnderWay();
  }

  /** Notes a document that an export holds, for later entries to cite. */
  void supplied(EvidenceCitation document) {
    documents.add(document.key(), new Entry(SUPPLIED, position, 0));
  }

  /** Notes that the last entry cites a document, which the export must have supplied earlier. */
  void cited(EvidenceCitation document, long line) {
    documents.add(document.key(), new Entry(CITED, position, line));
  }

  public long position() {
    return position;
  }

  /** The last link, in hexadecimal. */
  public String link() {
    return HexFormat.of().formatHex(link);
  }

  /** The result, given all findings and what was checked besides the log. */
  public Verification result(List<Finding> findings, long snapshots, List<String> projections) {
    return new Verification(
        findings.isEmpty(),
        position,
        link(),
        citations,
        snapshots,
        checkpoint == null ? null : redactionsSinceCheckpoint,
        List.copyOf(projections),
        List.copyOf(findings),
        Map.of(),
        events);
  }

  /** The finding for a log that goes on, but not with the next position. */
  public LogDamageException gap() {
    return damage(Kind.POSITION, position + 1, "The event is missing or out of place.");
  }

  private void requireChained(LogEntry entry) {
    if (entry.position() != position + 1 && !followsGap(entry)) {
      throw gap();
    }
    if (!Arrays.equals(entry.link(), HashChain.link(link, entry))) {
      throw damage(
          Kind.LINK,
          entry.position(),
          "The link does not follow from this event and the link before it. An event was altered, moved or put in.");
    }
  }

  private boolean followsGap(LogEntry entry) {
    return entry.position() > position && ArrivalCheck.justifiesGap(decode(entry));
  }

  /** A removed entry stands for its own payload. */
  private static LoggedEvent decode(LogEntry entry) {
    try {
      LoggedEvent event =
          entry.isRemoved()
              ? new LoggedEvent(
                  entry.position(),
                  StreamId.parse(entry.stream()),
                  entry.sequence(),
                  entry.time(),
                  EventMetadata.of(entry),
                  entry)
              : LogFormat.CODEC.decode(entry);
      if (event.payload() != null && event.metadata() != null) {
        return event;
      }
    } catch (EventCodec.UnknownEventException unknown) {
      throw damage(
          Kind.FORMAT,
          entry.position(),
          "This Docket does not know the event %s, revision %s. If a newer one wrote it, upgrade Docket."
              .formatted(Json.text(entry.type()), entry.revision()));
    } catch (RuntimeException unreadable) {
      // The parser's message would quote users' data, and the position says where to look.
    }
    throw damage(Kind.ENTRY, entry.position(), "It cannot be read as " + entry.type() + ".");
  }

  private void requireConsistent(LogEntry entry, LoggedEvent event) {
    if (!event.tenant().equals(entry.tenant())) {
      throw damage(Kind.ENTRY, entry.position(), "The tenant is not that of the event's stream.");
    }
    if (entry.timeMicros() < timeMicros) {
      throw damage(Kind.ENTRY, entry.position(), "The time is before that of the event before.");
    }
    long left = event.endOfStoredUnit() - entry.position();
    if (left < 0 || (leftInUnit > 0 && left != leftInUnit - 1)) {
      throw damage(
          Kind.UNIT, entry.position(), "The unit of work that was under way is not whole.");
    }
  }

  private void requireEnd() {
    if (checkpoint != null && checkpoint.position() > position) {
      throw damage(
          Kind.CHECKPOINT,
          position + 1,
          "The log ends before this, and the checkpoint is at %s. It was cut short."
              .formatted(checkpoint.position()));
    }
    if (leftInUnit > 0) {
      throw damage(Kind.UNIT, position + 1, "The log ends before this, inside a unit of work.");
    }
  }

  private Optional<Finding> brokenSequence() {
    return sequences
        .firstViolation((before, mark) -> mark.value() == before.map(Entry::value).orElse(-1L) + 1)
        .map(mark -> finding(Kind.SEQUENCE, mark, "The event is not the next in its stream."));
  }

  private Optional<Finding> missingDocument() {
    return documents
        .firstViolation((before, mark) -> before.isPresent() || mark.value() == SUPPLIED)
        .map(
            mark ->
                finding(
                    Kind.EVIDENCE, mark, "A document or file that the event cites is missing."));
  }

  private Optional<Finding> unauthorizedStep() {
    return redactions
        .firstUnauthorizedStep()
        .map(
            mark ->
                finding(
                    Kind.ERASURE,
                    mark,
                    "No committed erase began this erasure, or it was complete already."));
  }

  private Optional<Finding> unprovenEntry() {
    return redactions
        .firstUnprovenEntry(arrivals::isUnderWay)
        .map(
            mark ->
                finding(
                    Kind.ERASURE,
                    mark,
                    "The payload is not a copy that an erasure of its tenant last committed to. It was altered, or an erasure was undone."));
  }

  private static Finding finding(Kind kind, Entry mark, String message) {
    return new Finding(kind, mark.position(), mark.line() == 0 ? null : mark.line(), message);
  }

  private static LogDamageException damage(Kind kind, long position, String message) {
    return new LogDamageException(Finding.at(kind, position, message));
  }

  @Override
  public void close() {
    sequences.close();
    documents.close();
    redactions.close();
  }
}
