package dev.docket.proof;

import dev.docket.format.Format;
import dev.docket.json.Json;
import dev.docket.log.Chain;
import dev.docket.log.LogEntry;
import dev.docket.log.Recorded;
import dev.docket.proof.Finding.Kind;
import dev.docket.proof.Marks.Mark;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a log's entries in order, whether they come from a database or an export: the hash chain,
 * positions, stream sequences, units of work and cited documents.
 */
public final class LogCheck implements AutoCloseable {
  private static final long SUPPLIED = 0;
  private static final long CITED = 1;

  private final @Nullable Checkpoint checkpoint;
  private final Marks sequences = new Marks();
  private final Marks documents = new Marks();
  private long position;
  private byte[] link = Chain.origin();
  private long timeMicros = Long.MIN_VALUE;
  private int leftInUnit;
  private long citations;

  /** The checkpoint's signature is the caller's to check. */
  public LogCheck(@Nullable Checkpoint checkpoint) {
    this.checkpoint = checkpoint;
  }

  /**
   * Runs {@code reading}, which must pass every entry to {@link #accept} in order and may throw
   * {@link Damage}. Returns the finding with the lowest position.
   */
  public Optional<Finding> judge(Runnable reading) {
    Optional<Finding> stop = Optional.empty();
    try {
      reading.run();
      requireEnd();
    } catch (Damage damage) {
      stop = Optional.of(damage.finding());
    }
    return Stream.of(brokenSequence(), missingDocument(), stop)
        .flatMap(Optional::stream)
        .min(Comparator.comparing(Finding::position, Comparator.nullsLast(Long::compare)));
  }

  /**
   * Takes the next entry, and returns the documents that it cites.
   *
   * @param line of an export, or 0
   */
  public List<Citation> accept(LogEntry entry, long line) {
    requireChained(entry);
    Recorded event = decode(entry);
    requireConsistent(entry, event);
    sequences.add(entry.stream(), new Mark(entry.sequence(), entry.position(), line));
    position = entry.position();
    link = entry.link();
    timeMicros = entry.timeMicros();
    leftInUnit = event.metadata().left();
    if (checkpoint != null
        && checkpoint.position() == position
        && !checkpoint.link().equals(link())) {
      throw damage(
          Kind.CHECKPOINT,
          position,
          "The link is not the checkpoint's. The log was rewritten here or earlier, or is another log.");
    }
    List<Citation> cited = Citation.in(event);
    citations += cited.size();
    return cited;
  }

  /** Notes a document that an export holds, for later entries to cite. */
  void supplied(Citation document) {
    documents.add(document.key(), new Mark(SUPPLIED, position, 0));
  }

  /** Notes that the last entry cites a document, which the export must have supplied earlier. */
  void cited(Citation document, long line) {
    documents.add(document.key(), new Mark(CITED, position, line));
  }

  public long position() {
    return position;
  }

  /** The last link, in hexadecimal. */
  public String link() {
    return HexFormat.of().formatHex(link);
  }

  long citations() {
    return citations;
  }

  /** The finding for a log that goes on, but not with the next position. */
  public Damage gap() {
    return damage(Kind.POSITION, position + 1, "The event is missing or out of place.");
  }

  private void requireChained(LogEntry entry) {
    if (entry.position() != position + 1) {
      throw gap();
    }
    if (!Arrays.equals(entry.link(), Chain.link(link, entry))) {
      throw damage(
          Kind.LINK,
          entry.position(),
          "The link does not follow from this event and the link before it. An event was altered, moved or put in.");
    }
  }

  private static Recorded decode(LogEntry entry) {
    if (Format.CODEC.classOf(entry.type(), entry.revision()).isEmpty()) {
      throw damage(
          Kind.FORMAT,
          entry.position(),
          "This Docket does not know the event %s, revision %s. If a newer one wrote it, upgrade Docket."
              .formatted(Json.text(entry.type()), entry.revision()));
    }
    try {
      Recorded event = Format.CODEC.decode(entry);
      if (event.payload() != null && event.metadata() != null) {
        return event;
      }
    } catch (RuntimeException unreadable) {
      // The parser's words would quote users' data, and the position says where to look.
    }
    throw damage(Kind.ENTRY, entry.position(), "It cannot be read as " + entry.type() + ".");
  }

  private void requireConsistent(LogEntry entry, Recorded event) {
    if (!event.tenant().equals(entry.tenant())) {
      throw damage(Kind.ENTRY, entry.position(), "The tenant is not that of the event's stream.");
    }
    if (entry.timeMicros() < timeMicros) {
      throw damage(Kind.ENTRY, entry.position(), "The time is before that of the event before.");
    }
    int left = event.metadata().left();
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
        .firstBreaking((before, mark) -> mark.value() == before.map(Mark::value).orElse(-1L) + 1)
        .map(mark -> finding(Kind.SEQUENCE, mark, "The event is not the next in its stream."));
  }

  private Optional<Finding> missingDocument() {
    return documents
        .firstBreaking((before, mark) -> before.isPresent() || mark.value() == SUPPLIED)
        .map(mark -> finding(Kind.EVIDENCE, mark, "A document that the event cites is missing."));
  }

  private static Finding finding(Kind kind, Mark mark, String message) {
    return Finding.at(kind, mark.position(), message).onLine(mark.line());
  }

  private static Damage damage(Kind kind, long position, String message) {
    return new Damage(Finding.at(kind, position, message));
  }

  @Override
  public void close() {
    sequences.close();
    documents.close();
  }
}
