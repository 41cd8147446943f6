package dev.docket.internal.store.erasure;

import static dev.docket.internal.store.erasure.Shop.NAMESAKE;
import static dev.docket.internal.store.erasure.Shop.NEIGHBOUR;
import static dev.docket.internal.store.erasure.Shop.NORTH;
import static dev.docket.internal.store.erasure.Shop.SOUTH;
import static dev.docket.internal.store.erasure.Shop.SUBJECT;
import static dev.docket.internal.store.erasure.Shop.customer;
import static dev.docket.internal.store.erasure.Shop.program;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.log.proof.ExportWriter;
import dev.docket.jdbc.Location;
import dev.docket.proof.Finding;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Alterations that pose as an erasure. None touches a link that a checkpoint covers. */
class ForgedErasureTest {
  private static List<LogEntry> original;
  private static List<LogEntry> once;
  private static List<LogEntry> twice;

  /** One record holds the values of two subjects, who are erased one after the other. */
  @BeforeAll
  static void erase() {
    try (var shop = new Shop(Location.memory()).deploy(program("marked"))) {
      shop.commit(
          NORTH,
          customer("create", "a", "name", SUBJECT),
          customer("create", "b", "name", NEIGHBOUR));
      shop.commit(SOUTH, customer("create", "a", "name", NAMESAKE));
      original = entries(shop);
      shop.commit(NORTH, customer("erase", "a"));
      once = entries(shop);
      shop.commit(NORTH, customer("erase", "b"));
      twice = entries(shop);
    }
  }

  @Test
  void twoErasuresOfOneRecordVerify() {
    assertThat(findings(twice)).isEmpty();
  }

  @Test
  void aCopyThatNoStepCommitsTo() {
    LogEntry forged = forged(first(twice, "south", "instance.created"));
    assertFound(with(twice, forged), forged.position());
  }

  @Test
  void aCopyThatWasChangedAfterwards() {
    LogEntry forged = forged(first(twice, "north", "instance.created"));
    assertFound(with(twice, forged), forged.position());
  }

  @Test
  void anOriginalOrAnEarlierCopyThatWasPutBack() {
    for (List<LogEntry> earlier : List.of(original, once)) {
      LogEntry seed = first(earlier, "north", "action.seed");
      assertFound(with(twice, seed), seed.position());
    }
  }

  @Test
  void aStepOfAnotherTenant() {
    LogEntry forged = forged(first(once, "south", "instance.created"));
    assertFound(withStep(with(unfinished(), forged), stepOf(once), forged), forged.position());
  }

  @Test
  void aCopyOfAnEventThatHoldsNoPersonalValues() {
    LogEntry step = first(once, "north", "erasure.step");
    LogEntry program = first(once, "", "deployment.journal");
    for (LogEntry entry : List.of(step, program)) {
      assertThat(findings(with(once, entry.redactedTo(entry.payload()))))
          .extracting(Finding::position, Finding::message)
          .containsExactly(tuple(entry.position(), "No erasure writes such an event."));
    }
  }

  @Test
  void aStepAfterItsErasureIsComplete() {
    LogEntry forged = forged(first(once, "north", "instance.created"));
    assertThat(findings(withStep(with(unfinished(), forged), stepOf(once), forged))).isEmpty();
    assertFound(withStep(with(once, forged), stepOf(once), forged), once.size() + 1);
  }

  @Test
  void aStepWhoseRecordErasedNothing() {
    LogEntry created = first(original, "north", "instance.created");
    var step =
        new LoggedEvent(
            0,
            ErasureEvent.stream("north", created.position()),
            0,
            created.time(),
            new EventMetadata(0, null),
            new ErasureEvent.Completed(LogFormat.CODEC.decode(created).metadata().record()));
    LogEntry forged = forged(created);
    assertFound(withStep(with(original, forged), step, forged), original.size() + 1);
  }

  private static List<LogEntry> unfinished() {
    return once.subList(0, once.size() - 1);
  }

  private static LoggedEvent stepOf(List<LogEntry> log) {
    return LogFormat.CODEC.decode(first(log, "north", "erasure.step"));
  }

  private static LogEntry first(List<LogEntry> log, String tenant, String type) {
    return log.stream()
        .filter(entry -> entry.tenant().equals(tenant) && entry.type().equals(type))
        .findFirst()
        .orElseThrow();
  }

  private static LogEntry forged(LogEntry created) {
    return created.redactedTo(
        Json.bytes(new InstanceEvent.Created("s.customer.identity.create", Json.object())));
  }

  private static List<LogEntry> with(List<LogEntry> log, LogEntry entry) {
    return log.stream().map(each -> each.position() == entry.position() ? entry : each).toList();
  }

  /** Appends a step that commits to the copy, to the erasure that the given event is of. */
  private static List<LogEntry> withStep(List<LogEntry> log, LoggedEvent like, LogEntry copy) {
    LogEntry last = log.get(log.size() - 1);
    var step =
        new ErasureEvent.Step(
            ((ErasureEvent) like.payload()).record(),
            new TreeMap<>(Map.of(copy.position(), Sha256.hex(copy.payload()))),
            List.of());
    long sequence =
        log.stream().filter(entry -> entry.stream().equals(like.stream().encode())).count();
    var event =
        new LoggedEvent(
            last.position() + 1,
            like.stream(),
            sequence,
            last.time(),
            new EventMetadata(0, null),
            step);
    return Stream.concat(log.stream(), Stream.of(LogFormat.CODEC.encode(event, last.link())))
        .toList();
  }

  private static void assertFound(List<LogEntry> log, long position) {
    assertThat(findings(log))
        .extracting(Finding::kind, Finding::position)
        .containsExactly(tuple(Finding.Kind.ERASURE, position));
  }

  private static List<Finding> findings(List<LogEntry> log) {
    var out = new ByteArrayOutputStream();
    var export = new ExportWriter(out, LogFormat.VERSION, log.size());
    log.forEach(export::entry);
    export.end();
    return ExportReader.read(
            new ByteArrayInputStream(out.toByteArray()), null, (entry, events) -> {})
        .findings();
  }

  private static List<LogEntry> entries(Shop shop) {
    List<LogEntry> entries = new ArrayList<>();
    ExportReader.read(
        new ByteArrayInputStream(shop.export()), null, (entry, events) -> entries.add(entry));
    return entries;
  }
}
