package dev.docket.internal.log.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.bulk.ScheduleFirings;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.HistoryDigest;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.MoveEvent.Anchor;
import dev.docket.internal.log.MoveEvent.Move;
import dev.docket.internal.log.Origin;
import dev.docket.internal.log.RemovalEvent;
import dev.docket.internal.log.StreamId;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Finding;
import dev.docket.proof.Finding.Kind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Logs whose links all hold, and whose moves and removals would hide a change. */
class ForgedMoveTest {
  private static final String TENANT = "north";
  private static final StreamId OWN = StreamId.of("job", TENANT, "j");
  private static final Object EVENT = new ScheduleFirings.Fired(Instant.EPOCH);
  private static final Move OUT = new Move("1", TENANT, "main", "east");
  private static final Move BACK = new Move("2", TENANT, "east", "main");

  private final List<LogEntry> log = new ArrayList<>();
  private final Map<StreamId, Long> lengths = new HashMap<>();
  private final List<LogEntry> history = List.of(append(OWN, EVENT), append(OWN, EVENT));
  private final Checkpoint checkpoint =
      new Checkpoint(LogFormat.VERSION, 2, Anchor.of(history.get(1)).link(), "", "", "");

  @Test
  void aTenantMayLeaveAndComeBackWithMore() {
    depart(history);
    remove(null);
    remove(null);
    arrive(List.of(history.get(0), history.get(1), elsewhere(2)));

    assertThat(finding()).isEmpty();
  }

  @Test
  void aGapCannotPassOverTheCheckpoint() {
    startOver();
    arrive(List.of());

    assertFound(Kind.CHECKPOINT, 2);
  }

  @Test
  void aLogClearsNoTenantThatHasNotDeparted() {
    remove(null);

    assertFound(Kind.MOVE, 3);
  }

  @Test
  void aMoveThatNeverBeganCannotBeAbandoned() {
    append(MoveEvent.STREAM, new MoveEvent.Abandoned(BACK));
    remove(null);

    assertFound(Kind.MOVE, 3);
  }

  @Test
  void aTenantThatIsHereCannotArrive() {
    append(MoveEvent.STREAM, new MoveEvent.Arriving(BACK));

    assertFound(Kind.MOVE, 3);
  }

  @Test
  void aDepartureStatesTheHistoryThatIsEmptied() {
    depart(history.subList(0, 1));
    remove(null);

    assertFound(Kind.MOVE, 4);
  }

  @Test
  void aTenantCannotComeBackWithLess() {
    depart(history);
    remove(null);
    arrive(history.subList(0, 1));

    assertFound(Kind.MOVE, 101);
  }

  @Test
  void aTenantCannotComeBackWithAnotherHistory() {
    depart(history);
    remove(null);
    arrive(List.of(history.get(0), elsewhere(1), elsewhere(2)));

    assertFound(Kind.MOVE, 8);
  }

  @Test
  void aTenantThatDepartedCannotBeginAfresh() {
    depart(history);
    remove(null);
    append(OWN, EVENT);

    assertFound(Kind.ENTRY, 6);
  }

  @Test
  void aTenantThatWasRemovedForGoodCannotBeginAfresh() {
    remove("admin");
    assertThat(finding()).isEmpty();
    append(OWN, EVENT);

    assertFound(Kind.ENTRY, 5);
  }

  @Test
  void aMovesEventCannotBeATenants() {
    append(OWN, new MoveEvent.Ended(OUT));

    assertFound(Kind.MOVE, 3);
  }

  @Test
  void anExportOfSeveralLogsShowsWhatArrivedToBeWhatLeft() {
    Anchor departure = depart(history);
    remove(null);
    List<LogEntry> main = startOver();
    arrive(OUT, history, departure);
    List<LogEntry> honest = startOver();
    arrive(OUT, history.subList(0, 1), departure);
    List<LogEntry> shortened = startOver();

    assertThat(verifyExport(honest, main)).isEmpty();
    assertThat(verifyExport(shortened, main)).singleElement().asString().contains("does not match");
    assertThat(verifyExport(List.of(), main)).singleElement().asString().contains("no arrival");
  }

  private static List<Finding> verifyExport(List<LogEntry> east, List<LogEntry> main) {
    var out = new ByteArrayOutputStream();
    ExportWriter.listLogs(out, List.of("east", "main"), 0);
    for (List<LogEntry> entries : List.of(east, main)) {
      long last = entries.isEmpty() ? 0 : entries.get(entries.size() - 1).position();
      var export = new ExportWriter(out, LogFormat.VERSION, last);
      entries.forEach(export::entry);
      export.end();
    }
    return ExportReader.read(new ByteArrayInputStream(out.toByteArray()), null, (entry, all) -> {})
        .findings();
  }

  /** Returns the log so far, and begins another. */
  private List<LogEntry> startOver() {
    List<LogEntry> before = List.copyOf(log);
    log.clear();
    lengths.clear();
    return before;
  }

  private Anchor depart(List<LogEntry> stated) {
    var event = new MoveEvent.Departed(OUT, digest(stated), new Anchor(1, ""), Map.of());
    return Anchor.of(append(MoveEvent.STREAM, event));
  }

  private void remove(String by) {
    log.replaceAll(entry -> entry.tenant().equals(TENANT) ? entry.removed() : entry);
    lengths.remove(OWN);
    append(RemovalEvent.STREAM, new RemovalEvent.Started(TENANT, by));
    append(RemovalEvent.STREAM, new RemovalEvent.Completed(TENANT));
  }

  private void arrive(List<LogEntry> events) {
    arrive(BACK, events, new Anchor(100, ""));
  }

  private void arrive(Move move, List<LogEntry> events, Anchor departure) {
    append(MoveEvent.STREAM, new MoveEvent.Arriving(move));
    for (LogEntry event : events) {
      var origin = new Origin(event.position(), 0, 0, 0);
      LogEntry copy =
          encode(next(), OWN, event.sequence(), new EventMetadata(origin, 0, null), EVENT);
      log.add(
          new LogEntry(
                  copy.position(),
                  copy.stream(),
                  copy.sequence(),
                  copy.type(),
                  copy.revision(),
                  TENANT,
                  0,
                  copy.metadata(),
                  event.payload(),
                  copy.link())
              .chainedTo(link()));
    }
    var arrived = new MoveEvent.Arrived(move, digest(events), departure, List.of(), "", List.of());
    long position = Math.max(next(), departure.position() + 1);
    log.add(encode(position, MoveEvent.arrivals(TENANT), 0, new EventMetadata(0, null), arrived));
  }

  /** An event of the tenant's in the other log. */
  private LogEntry elsewhere(long sequence) {
    return encode(50 + sequence, OWN, sequence, new EventMetadata(0, null), EVENT);
  }

  private LogEntry append(StreamId stream, Object event) {
    long sequence = lengths.merge(stream, 1L, Long::sum) - 1;
    LogEntry entry = encode(next(), stream, sequence, new EventMetadata(0, null), event);
    log.add(entry);
    return entry;
  }

  private LogEntry encode(
      long position, StreamId stream, long sequence, EventMetadata metadata, Object event) {
    return LogFormat.CODEC.encode(
        new LoggedEvent(position, stream, sequence, Instant.EPOCH, metadata, event), link());
  }

  private long next() {
    return log.isEmpty() ? 1 : log.get(log.size() - 1).position() + 1;
  }

  private byte[] link() {
    return log.isEmpty() ? HashChain.origin() : log.get(log.size() - 1).link();
  }

  private static HistoryDigest digest(List<LogEntry> events) {
    HistoryDigest digest = HistoryDigest.EMPTY;
    for (LogEntry event : events) {
      digest = digest.after(event);
    }
    return digest;
  }

  private Optional<Finding> finding() {
    try (var check = new LogChecker(checkpoint)) {
      return check.firstFinding(() -> log.forEach(entry -> check.accept(entry, 0)));
    }
  }

  private void assertFound(Kind kind, long position) {
    assertThat(finding().orElseThrow())
        .extracting(Finding::kind, Finding::position)
        .containsExactly(kind, position);
  }
}
