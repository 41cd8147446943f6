package dev.docket.internal.store;

import static dev.docket.internal.store.NotesNode.create;
import static dev.docket.internal.store.NotesNode.execute;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.proof.LogDamageException;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.VerifyLog;
import dev.docket.proof.Finding;
import dev.docket.proof.Finding.Kind;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The log's blocks and stream index, alone and after rows of format 1. */
class BlockLogTest {
  private static final List<String> STREAMS =
      List.of("a/t/long", "a/t/long", "a/t/long", "a/t/b", "a/é%2F/c", "instance/t/1/d");

  private static final List<String> INSTANCES =
      List.of("instance/t/1/d", "instance/t/1/d", "instance/t/1/e", "instance/gone/1/f");

  @TempDir Path folder;
  private final Random random = new Random(15);
  private final List<LogEntry> expected = new ArrayList<>();
  private final Map<String, Long> lengths = new HashMap<>();

  @ParameterizedTest
  @EnumSource
  void everyReadGivesWhatWasAppendedOnBothSidesOfTheCutover(DatabaseVendor vendor) {
    Location location = upgraded(vendor, 300);
    withLog(location, (job, appender) -> append(appender, 4_500));
    withLog(location, (job, appender) -> assertReads(job.log()));

    dropIndex(location);
    withLog(location, (job, appender) -> assertReads(job.log()));
  }

  @ParameterizedTest
  @EnumSource
  void instancesThatChangeOftenShareRowsOfTheIndex(DatabaseVendor vendor) {
    Location location = TestDatabases.reopenable(vendor, folder);
    withLog(
        location,
        (job, appender) -> {
          changeInstances(appender, StreamIndexWriter.MAX_TAIL_ROWS + 40);
          assertThat(StreamIndex.tail(job.sql())).hasSizeBetween(20, 120);
          assertThat(job.sql().fetchCount(DSL.table("docket_stream"))).isLessThan(60);
          assertIndexed(job);
        });
    withLog(
        location,
        (job, appender) -> {
          appender.flush();
          assertThat(StreamIndex.tail(job.sql())).as("until the head moves").isNotEmpty();
          changeInstances(appender, 1);
          assertThat(StreamIndex.tail(job.sql())).as("what the last writer left").isEmpty();
          changeInstances(appender, 10);
          assertIndexed(job);
        });
  }

  @ParameterizedTest
  @EnumSource
  void removedEntriesLeaveMergedRows(DatabaseVendor vendor) {
    Location location = TestDatabases.reopenable(vendor, folder);
    withLog(location, (job, appender) -> changeInstances(appender, 30));
    withLog(
        location,
        (job, appender) -> {
          changeInstances(appender, 10);
          appender.flushAndMerge();
          for (int from = expected.size() - 25; from > -25; from -= 25) {
            List<LogEntry> removed =
                expected.subList(Math.max(0, from), from + 25).stream()
                    .filter(entry -> entry.tenant().equals("gone"))
                    .map(LogEntry::removed)
                    .toList();
            removed.forEach(entry -> expected.set((int) entry.position() - 1, entry));
            EntryRemover.remove(job, removed);
            assertThat(new BlockIndexCheck(job, expected.size()).run()).isEmpty();
            assertThat(describe(job.log().wholeStream("instance/gone/1/f")))
                .isEqualTo(
                    describe(of("instance/gone/1/f").filter(entry -> !entry.isRemoved()).toList()));
          }
          assertThat(job.log().last("instance/gone/1/f")).isEmpty();
        });
  }

  @ParameterizedTest
  @EnumSource
  void anInstanceInTheTailCannotBeginAgainOrRepeatItsEntries(DatabaseVendor vendor) {
    for (long stale : List.of(0L, 2L)) {
      expected.clear();
      lengths.clear();
      assertThatThrownBy(
              () ->
                  withLog(
                      TestDatabases.create(vendor),
                      (job, appender) -> {
                        changeInstances(appender, 10);
                        lengths.put("instance/t/1/d", stale);
                        appender.append(next("instance/t/1/d", "common", 0));
                      }))
          .matches(
              failure ->
                  stale == 0
                      ? SqlFaults.isViolation((Exception) failure)
                      : failure.getMessage().contains("repeats a stream's entries"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void anAlteredTailIsFound(DatabaseVendor vendor) {
    for (String change :
        List.of(
            "update docket_stream set packed = substring(packed from 2) where packed is not null",
            "update docket_stream set position = position + 9 where octet_length(stream) = 0 and sequence = 0",
            "delete from docket_stream where packed is not null")) {
      expected.clear();
      lengths.clear();
      withLog(
          TestDatabases.create(vendor),
          (job, appender) -> {
            changeInstances(appender, 10);
            job.sql().execute(change);
            assertThat(new BlockIndexCheck(job, expected.size()).run().map(Finding::kind))
                .as(change)
                .contains(Kind.TABLE);
          });
    }
  }

  @ParameterizedTest
  @EnumSource
  void aStreamOfLargeEntriesIsReadInBoundedPages(DatabaseVendor vendor) {
    withLog(
        TestDatabases.create(vendor),
        (job, appender) -> {
          for (int i = 0; i < 12; i++) {
            appender.append(next("a/t/large", "common", 900_000));
          }
          appender.flush();

          assertThat(job.log().stream("a/t/large", 0, LogReader.PAGE)).hasSize(5);
          assertThat(job.log().page(0, 12, Set.of())).hasSize(5);
          assertThat(job.log().entries("a/t/large", 1).map(LogEntry::sequence))
              .hasSize(11)
              .isSorted();
        });
  }

  @ParameterizedTest
  @EnumSource
  void aStreamCannotBeginTwiceOrRepeatItsLatestEntries(DatabaseVendor vendor) {
    Location location = upgraded(vendor, 20);
    withLog(location, (job, appender) -> appender.append(next("a/t/new", "common", 0)));
    withLog(location, (job, appender) -> appender.append(next("a/t/new", "common", 0)));

    for (var stale :
        List.of(Map.entry("a/t/long", 0L), Map.entry("a/t/new", 0L), Map.entry("a/t/new", 1L))) {
      lengths.put(stale.getKey(), stale.getValue());
      assertThatThrownBy(
              () ->
                  withLog(
                      location,
                      (job, appender) -> appender.append(next(stale.getKey(), "common", 0))))
          .matches(failure -> SqlFaults.isViolation((Exception) failure));
      expected.remove(expected.size() - 1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void redactedCopiesReplacePayloadsAndKeepEveryLink(DatabaseVendor vendor) {
    Location location = upgraded(vendor, 20);
    withLog(location, (job, appender) -> append(appender, 200));
    withLog(location, (job, appender) -> assertReads(job.log())); // Which fills the cache.

    for (String copy : List.of("{\"first\":1}", "{}")) {
      List<LogEntry> copies =
          Stream.of(219, 3, 19, 20, 21, 100)
              .map(index -> expected.get(index).redactedTo(copy.getBytes(UTF_8)))
              .toList();
      copies.forEach(entry -> expected.set((int) entry.position() - 1, entry));
      withLog(location, (job, appender) -> appender.replace(copies));
      withLog(location, (job, appender) -> assertReads(job.log()));
    }
    LogEntry forged = LogTampering.withPayload(expected.get(50), "[]").redactedTo(new byte[0]);
    assertThatThrownBy(
            () -> withLog(location, (job, appender) -> appender.replace(List.of(forged))))
        .hasMessageContaining("only by a redacted copy");
  }

  @Test
  void anyFlippedBitOfABlockIsReportedAsDamage() {
    for (int i = 0; i < 5; i++) {
      next("a/t/b", "common", 10);
    }
    LogBlock block = LogBlock.pack(HashChain.origin(), expected);
    for (int bit = 0; bit < block.data().length * 8; bit++) {
      byte[] data = block.data().clone();
      data[bit / 8] ^= (byte) (1 << bit % 8);
      assertThatThrownBy(
              new LogBlock(5, 5, block.types(), block.link(), block.size(), data)::unpack)
          .isInstanceOfSatisfying(
              LogDamageException.class, damage -> assertThat(damage.finding().position()).isOne());
    }
  }

  /** The deployment has three blocks, and each of the three notes one of three entries. */
  @ParameterizedTest
  @EnumSource
  void verifyCatchesAnAlteredBlockOrIndex(DatabaseVendor vendor) throws SQLException {
    Location location = TestDatabases.reopenable(vendor, folder);
    try (DocketAssembly node = NotesNode.start(location)) {
      Stream.of("one", "two", "three").forEach(title -> create(node, title));
      long end = node.engine().store().tail().position() - 3;
      long start = end - 2;
      String here = " where position = " + end;
      execute(
          location,
          "create table blocks as select * from docket_block",
          "create table streams as select * from docket_stream");
      Map<String, Finding> damage = new HashMap<>();
      damage.put("update docket_block set link = data" + here, Finding.at(Kind.LINK, start, ""));
      damage.put("update docket_block set data = link" + here, Finding.at(Kind.ENTRY, start, ""));
      damage.put(
          "update docket_block set size = 2000000000" + here, Finding.at(Kind.ENTRY, start, ""));
      damage.put("update docket_block set types = 'x'" + here, Finding.at(Kind.ENTRY, start, ""));
      damage.put("delete from docket_block" + here, Finding.at(Kind.POSITION, start, ""));
      damage.put(
          "insert into docket_block select 0, events, size, types, link, data from blocks" + here,
          Finding.at(Kind.POSITION, -2, ""));
      for (String change :
          List.of(
              "delete from docket_stream",
              "update docket_stream set sequence = 1",
              "update docket_stream set position = 3",
              "insert into docket_stream select 7, 1000, stream, packed from streams")) {
        damage.put(change + here, Finding.of(Kind.TABLE, ""));
      }
      for (var each : damage.entrySet()) {
        execute(location, each.getKey());
        assertThat(node.call(VerifyLog.by(NotesNode.ADMIN)).findings())
            .as(each.getKey())
            .extracting(Finding::kind, Finding::position)
            .containsExactly(tuple(each.getValue().kind(), each.getValue().position()));
        execute(
            location,
            "delete from docket_block",
            "insert into docket_block select * from blocks",
            "delete from docket_stream",
            "insert into docket_stream select * from streams");
      }
      assertThat(node.call(VerifyLog.by(NotesNode.ADMIN)).findings()).isEmpty();
      LogTampering.rewrite(
          node.engine().store(),
          entry ->
              entry.position() == end - 1
                  ? LogTampering.withPayload(
                      entry, new String(entry.payload(), UTF_8).replace("two", "ten"))
                  : entry);
    }
    assertThat(new OfflineMaintenance(location).verify(null, ProgressListener.NONE).findings())
        .singleElement()
        .returns(Kind.LINK, Finding::kind);
  }

  private void changeInstances(JdbcLogAppender appender, int blocks) {
    for (int block = 0; block < blocks; block++) {
      for (int i = 0; i < 3; i++) {
        appender.append(next(INSTANCES.get(random.nextInt(INSTANCES.size())), "rare", 0));
      }
      appender.flush();
    }
  }

  private void assertIndexed(JobConnection job) {
    assertReads(job.log());
    assertThat(new BlockIndexCheck(job, expected.size()).run()).isEmpty();
    assertThat(job.log().last("instance/t/1/e").map(LogEntry::sequence))
        .contains(of("instance/t/1/e").count() - 1);
  }

  private void assertReads(LogReader log) {
    int head = expected.size();
    assertThat(log.head()).isEqualTo(head);
    assertThat(log.at(head + 1)).isEmpty();
    assertThat(log.markAt(head + 1)).isEmpty();
    for (Set<String> types : List.of(Set.<String>of(), Set.of("rare"), Set.of("rar", "rarer"))) {
      List<LogEntry> read = new ArrayList<>();
      log.forEach(2, head - 1, types, read::add);
      assertThat(describe(read))
          .isEqualTo(
              describe(
                  expected.subList(2, head - 1).stream()
                      .filter(entry -> types.isEmpty() || types.contains(entry.type()))
                      .toList()));
    }
    for (int i = 0; i < 40; i++) {
      LogEntry entry = expected.get(random.nextInt(head));
      assertThat(describe(log.at(entry.position()).stream().toList()))
          .isEqualTo(describe(List.of(entry)));
      assertThat(log.markAt(entry.position())).contains(LogMark.of(entry.position(), entry.link()));
      assertThat(describe(log.stream(entry.stream(), entry.sequence(), 3)))
          .isEqualTo(describe(of(entry.stream()).skip(entry.sequence()).limit(3).toList()));
    }
    for (String stream :
        Set.of("a/t/long", "a/é%2F/c", "deployment/", "instance/t/1/d", "instance/t/none")) {
      assertThat(describe(log.wholeStream(stream))).isEqualTo(describe(of(stream).toList()));
      assertThat(log.entries(stream, of(stream).count())).isEmpty();
      assertThat(log.positions(stream, "rare"))
          .isEqualTo(
              of(stream)
                  .filter(entry -> entry.type().equals("rare"))
                  .map(LogEntry::position)
                  .toList());
    }
  }

  private Stream<LogEntry> of(String stream) {
    return expected.stream().filter(entry -> entry.stream().equals(stream));
  }

  private static List<String> describe(List<LogEntry> entries) {
    return entries.stream()
        .map(
            entry ->
                String.join(
                    " ",
                    HexFormat.of().formatHex(entry.link()),
                    HexFormat.of().formatHex(HashChain.link(HashChain.origin(), entry)),
                    new String(entry.payload(), UTF_8)))
        .toList();
  }

  /** A store whose first entries are in format 1's rows. */
  private Location upgraded(DatabaseVendor vendor, int entries) {
    Location location = TestDatabases.reopenable(vendor, folder);
    withLog(location, (job, appender) -> append(appender, entries));
    LogTampering.unpackIntoRows(location);
    return location;
  }

  private static void dropIndex(Location location) {
    withLog(
        location,
        (job, appender) -> {
          job.sql().execute("drop table docket_stream");
          job.sql().execute("create table docket_stream_unfinished (left_by_a_kill integer)");
        });
  }

  private void append(JdbcLogAppender appender, int entries) {
    for (int i = 0; i < entries; i++) {
      appender.append(
          next(
              random.nextInt(400) == 0
                  ? "deployment/"
                  : STREAMS.get(random.nextInt(STREAMS.size())),
              List.of("rare", "rarer", "common").get(Math.min(2, random.nextInt(20))),
              random.nextInt(500) == 0 ? 40_000 : random.nextInt(20)));
      if (random.nextInt(300) == 0) {
        appender.flush();
      }
    }
  }

  private LogEntry next(String stream, String type, int size) {
    int before = expected.size();
    LogEntry entry =
        new LogEntry(
                before + 1,
                stream,
                lengths.merge(stream, 1L, Long::sum) - 1,
                type,
                1 + before % 3,
                StreamId.parse(stream).tenant(),
                1_772_323_200_000_000L + before / 3,
                "{\"left\":0}".getBytes(UTF_8),
                ("{\"" + "x".repeat(size) + "\":" + before + "}").getBytes(UTF_8),
                new byte[0])
            .chainedTo(before == 0 ? HashChain.origin() : expected.get(before - 1).link());
    expected.add(entry);
    return entry;
  }

  /** Opens the store, and commits what the work appends. */
  private static void withLog(Location location, BiConsumer<JobConnection, JdbcLogAppender> work) {
    try (Database database = Database.open(location)) {
      JdbcStore.forWork(database)
          .runJob(
              job -> {
                var appender = new JdbcLogAppender(job.sql(), database.cutover());
                job.log()
                    .at(job.log().head())
                    .map(LogHead.ORIGIN::after)
                    .ifPresent(appender::moveTo);
                appender.index().restart();
                work.accept(job, appender);
                appender.flush();
                job.commit();
                return job;
              });
    }
  }
}
