package dev.docket.internal.log.proof;

import dev.docket.internal.json.Json;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.proof.SpillingIndex.Entry;
import dev.docket.proof.Finding;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/**
 * Tells an erasure from an alteration. A redacted entry's link says nothing about its copy, so the
 * last step of its own tenant that names it must hold the copy's digest. That step must belong to
 * an erasure that a committed record began, and that was not yet complete.
 */
final class RedactionCheck implements AutoCloseable {
  private static final String ERASED = "instance.erased";
  private static final String JOURNAL = "action.journal";

  /** The kinds of stream that can hold personal values. */
  private static final Set<String> REDACTED_KINDS =
      Set.of("action", "instance", "effect", "migration");

  private static final long BEGUN = 0;
  private static final long STEP = 1;
  private static final long COMPLETED = 2;

  /** How many 64-bit words of a digest are compared. The lowest bit of each marks a step's. */
  private static final int WORDS = 2;

  private final SpillingIndex copies = new SpillingIndex();
  private final SpillingIndex erasures = new SpillingIndex();

  /** The {@code instance.erased} events of this unit of work, until their journal arrives. */
  private final List<LoggedEvent> awaitingJournal = new ArrayList<>();

  void accept(LogEntry entry, LoggedEvent event, long line) {
    if (entry.isRedacted()) {
      if (!REDACTED_KINDS.contains(event.stream().kind())) {
        throw malformed(entry);
      }
      addCopy(event, event.position(), entry.payloadDigest(), false, line);
    }
    if (event.payload() instanceof ErasureEvent erasure) {
      accept(entry, event, erasure, line);
    } else if (entry.type().equals(ERASED)) {
      awaitingJournal.add(event);
    } else if (!awaitingJournal.isEmpty()
        && entry.type().equals(JOURNAL)
        && !Json.tree(event.payload()).path("results").isEmpty()) {
      awaitingJournal.forEach(erased -> begin(erased, event.stream()));
    }
    if (event.metadata().left() == 0) {
      awaitingJournal.clear();
    }
  }

  /** A step that belongs to no open erasure. */
  Optional<Entry> firstUnauthorizedStep() {
    return erasures.firstViolation(
        (before, mark) ->
            mark.value() == BEGUN || before.filter(last -> last.value() != COMPLETED).isPresent());
  }

  /** An entry that is not what the steps say. It can be told only once the whole log is read. */
  Optional<Entry> firstUnprovenEntry(LongPredicate mayLackStep) {
    return copies.firstMismatchOfEnds(
        (first, last) ->
            (first.value() & 1) == 0
                && (last.value() == first.value() + 1 || mayLackStep.test(first.position())));
  }

  private void begin(LoggedEvent erased, StreamId journal) {
    String record = erased.metadata().record();
    if (record != null && journal.equals(StreamId.of("action", erased.tenant(), record))) {
      erasures.add(
          key(ErasureEvent.stream(erased.tenant(), erased.position()).encode(), record),
          new Entry(BEGUN, erased.position(), 0));
    }
  }

  private void accept(LogEntry entry, LoggedEvent event, ErasureEvent erasure, long line) {
    erasures.add(
        key(entry.stream(), erasure.record()),
        new Entry(erasure instanceof ErasureEvent.Step ? STEP : COMPLETED, entry.position(), line));
    if (erasure instanceof ErasureEvent.Step step) {
      if (step.copies() == null) {
        throw malformed(entry);
      }
      step.copies()
          .forEach(
              (position, digest) -> {
                if (position >= event.position()
                    || digest == null
                    || !digest.matches("[0-9a-f]{64}")) {
                  throw malformed(entry);
                }
                addCopy(event, position, HexFormat.of().parseHex(digest), true, line);
              });
    }
  }

  private void addCopy(LoggedEvent event, long position, byte[] digest, boolean ofStep, long line) {
    ByteBuffer words = ByteBuffer.wrap(digest);
    for (int word = 0; word < WORDS; word++) {
      copies.add(
          word + " " + position + " " + event.tenant(),
          new Entry(
              words.getLong() << 1 | (ofStep ? 1 : 0), ofStep ? position : event.place(), line));
    }
  }

  private static String key(String stream, String record) {
    return Json.text(stream) + record;
  }

  private static LogDamageException malformed(LogEntry entry) {
    return new LogDamageException(
        Finding.at(Finding.Kind.ERASURE, entry.position(), "No erasure writes such an event."));
  }

  @Override
  public void close() {
    copies.close();
    erasures.close();
  }
}
