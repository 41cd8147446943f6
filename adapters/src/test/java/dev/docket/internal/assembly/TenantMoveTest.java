package dev.docket.internal.assembly;

import static dev.docket.internal.assembly.Practice.ADMIN;
import static dev.docket.internal.assembly.Practice.STAFF;
import static dev.docket.internal.assembly.Practice.TENANT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.admission.RunEvent;
import dev.docket.admission.WatchRun;
import dev.docket.bulk.BulkJob;
import dev.docket.bulk.ListBulkJobs;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.effect.ReadDomainEvents;
import dev.docket.error.Problem;
import dev.docket.file.FetchFile;
import dev.docket.fixtures.ClusterClient;
import dev.docket.fixtures.SampleGraphs;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.MoveEvent.Move;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.log.proof.ExportWriter;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.LogTampering;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.StartMove;
import dev.docket.maintenance.StartRemoval;
import dev.docket.maintenance.VerifyLog;
import dev.docket.proof.Finding;
import dev.docket.proof.Verification;
import dev.docket.query.AsOf;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.query.WatchQuery;
import dev.docket.testing.Polling;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is particular to each moment of a move. {@link MovePropertyTest} covers the answers. */
class TenantMoveTest {

  private static final QueryRequest BOOKS = QueryRequest.of("desk.book", "list").limit(500);

  private static Practice open() {
    return Practice.opened(Location.memory(), Map.of("east", Location.memory()));
  }

  private static CompletableFuture<ActionRecord> submit(Practice practice, ActionCommand command) {
    return practice.docket.submit(new ExecuteActions(STAFF, ActionRequest.of(command)));
  }

  private static List<Object> column(
      Practice practice, Actor actor, QueryRequest query, String field) {
    return practice.docket.call(new RunQuery(actor, query)).rows().stream()
        .<Object>map(row -> row.text(field))
        .toList();
  }

  /** The payloads that a log has of the tenant. */
  private static List<String> payloads(Practice practice, String log) {
    List<String> payloads = new ArrayList<>();
    practice
        .docket
        .logs()
        .get(log)
        .engine()
        .store()
        .read(
            snapshot -> {
              snapshot
                  .log()
                  .forEach(
                      0,
                      snapshot.position(),
                      Set.of(),
                      entry -> {
                        if (entry.tenant().equals(TENANT)) {
                          payloads.add(new String(entry.payload(), UTF_8));
                        }
                      });
              return true;
            });
    return payloads;
  }

  private static void addShelves(Practice practice, Actor actor, int hundreds) {
    List<ActionCommand> shelves =
        Collections.nCopies(100, ActionCommand.of("desk.shelf.create", null, Map.of()));
    IntStream.range(0, hundreds)
        .forEach(n -> practice.docket.call(new ExecuteActions(actor, ActionRequest.of(shelves))));
  }

  private static int fileParts(LogAssembly log) {
    return log.engine()
        .store()
        .read(snapshot -> snapshot.sql().fetch("select 1 from docket_file").size());
  }

  private static void finish(Practice practice, Move move) {
    Polling.await(() -> !practice.docket.mover().step(move));
  }

  @Test
  void anotherNodeFinishesAMoveThatStoppedBetweenTheLogsWhileCallersWait() {
    try (var practice =
        Practice.opened(
            TestDatabases.create(DatabaseVendor.POSTGRESQL),
            Map.of("east", TestDatabases.create(DatabaseVendor.POSTGRESQL)))) {
      long before = practice.addBook(STAFF, "before").position();
      try (var other = practice.secondNode()) {
        Move move = practice.begin("east");
        practice.stepUntil(move, MoveEvent.Departed.class);

        assertThat(practice.addBook(STAFF, "during").position()).isGreaterThan(before);

        Polling.await(() -> practice.last("east") instanceof MoveEvent.Ended);
        assertThat(other.call(new RunQuery(STAFF, BOOKS)).rows()).hasSize(2);
      }
      assertThat(payloads(practice, "main")).isEmpty();
      practice.assertVerifies();
    }
  }

  @Test
  void aLongHistoryMovesInChunksAndLeavesAGapThatTheNeighbourReadsAcross() {
    try (var practice = open()) {
      Actor neighbour = Practice.staff("on east");
      long beforeGap = practice.addBook(neighbour, "early").position();
      for (Actor actor :
          List.of(
              STAFF,
              Practice.staff("on main"),
              Practice.staff("on main"),
              Practice.staff("on main"))) {
        addShelves(practice, actor, 15);
      }
      long last = practice.addBook(STAFF, "last").position();
      String token =
          practice.docket.call(new ReadDomainEvents(STAFF, ReadDomainEvents.NOW, 1)).token();
      practice.commit(STAFF, Practice.lend("last"));

      practice.moveTo("east");

      assertThat(practice.addBook(neighbour, "late").position())
          .isGreaterThan(last)
          .isGreaterThan(beforeGap + 6_000);
      assertThat(column(practice, neighbour, BOOKS.at(new AsOf.Position(last)), "id"))
          .containsExactly("early");
      assertThat(column(practice, STAFF, BOOKS.at(new AsOf.Position(last)), "state"))
          .containsExactly("in");
      assertThat(column(practice, STAFF, BOOKS.at(new AsOf.Position(last - 4)), "id")).isEmpty();
      assertThat(practice.docket.call(new ReadDomainEvents(STAFF, token, 10)).entries())
          .extracting(entry -> entry.event().name())
          .containsExactly("Lent");
      practice.moveTo("main");
      practice.moveTo("east");
      practice.assertVerifies();
    }
  }

  @Test
  void anErasureDuringTheCopyIsCompletedOnceNoLogHasASecondCopy() {
    try (var practice = open()) {
      String photo = practice.upload("a likeness".getBytes(UTF_8));
      practice.commit(STAFF, "desk.reader.create", "r", Map.of("name", "Ottoline", "photo", photo));
      Move move = practice.begin("east");
      practice.stepUntil(move, MoveEvent.Draining.class);

      var erased = submit(practice, ActionCommand.of("desk.reader.erase", "r", Map.of()));
      Polling.await(() -> payloads(practice, "main").toString().contains("reader.identity.erase"));
      practice.stepUntil(move, MoveEvent.Arrived.class);
      assertThat(erased).isNotDone();
      finish(practice, move);

      assertThat(erased.join().error()).isNull();
      assertThat(erased.join().cancelledEffects()).hasSize(1);
      assertThat(payloads(practice, "east"))
          .isNotEmpty()
          .noneMatch(text -> text.contains("Ottoline"));
      for (LogAssembly log : practice.docket.logs().all()) {
        assertThat(fileParts(log)).isZero();
      }
      practice.assertVerifies();
    }
  }

  @Test
  void aStepThatACancellationOvertookLeavesNoFileInTheOtherLog() {
    try (var practice = open()) {
      String photo = practice.upload("a likeness".getBytes(UTF_8));
      practice.commit(STAFF, "desk.reader.create", "r", Map.of("name", "R", "photo", photo));
      Move move = practice.begin("east");
      practice.stepUntil(move, MoveEvent.Arriving.class);
      MoveFeature main = practice.docket.logs().main().moves();
      LogAssembly east = practice.docket.logs().get("east");
      var late = new HandOver(move, main, main.status(), east.moves(), east.moves().status());
      practice.moveTo("main");

      late.advance(new MovePace(ProgressListener.NONE));

      assertThat(fileParts(east)).isZero();
      assertThat(payloads(practice, "east")).isEmpty();
    }
  }

  @Test
  void theTenantStaysUntilAnAttemptUnderWayHasItsOutcome() {
    try (var practice = open()) {
      practice.addBook(STAFF, "a");
      practice.addBook(STAFF, "b");
      practice.commit(STAFF, Practice.lend("a"));
      Move move = practice.begin("east");
      var hasStayed = new AtomicBoolean();
      practice.duringAttempt =
          () -> {
            practice.duringAttempt = () -> {};
            IntStream.range(0, 6).forEach(step -> practice.docket.mover().step(move));
            practice.commit(STAFF, Practice.lend("b"));
            hasStayed.set(practice.last("main") instanceof MoveEvent.Draining);
          };

      practice.pass(Duration.ZERO);
      assertThat(hasStayed).isTrue();
      practice.stepUntil(move, MoveEvent.Departed.class);
      practice.pass(Duration.ZERO);
      assertThat(practice.delivered).hasSize(1);

      finish(practice, move);
      practice.pass(Duration.ofMinutes(30));
      assertThat(practice.delivered)
          .extracting(each -> each.instanceId())
          .containsExactly("a", "b");
    }
  }

  @Test
  void eachFiringHappensOnceAndInOrderWhicheverLogComesToItFirst() {
    try (var practice = open()) {
      practice.addBook(STAFF, "a");
      Move move = practice.begin("east");
      practice.stepUntil(move, MoveEvent.Departed.class);
      practice.pass(Duration.ofDays(2));
      practice.stepUntil(move, MoveEvent.Arrived.class);
      practice.pass(Duration.ofDays(1));
      finish(practice, move);
      practice.pass(Duration.ZERO);
      assertThat(practice.docket.call(new RunQuery(STAFF, BOOKS)).rows().get(0).get("dusted"))
          .hasToString("3");
      assertThat(practice.docket.call(new ListBulkJobs(STAFF, null, null, 10)).jobs())
          .extracting(BulkJob::firedAt)
          .hasSize(3)
          .isSortedAccordingTo(Comparator.reverseOrder());

      practice.clock.set(practice.clock.instant().plus(Duration.ofDays(1)));
      practice.docket.logs().get("east").deliverDue();
      practice.moveTo("main");
      practice.pass(Duration.ZERO);
      assertThat(practice.docket.call(new RunQuery(STAFF, BOOKS)).rows().get(0).get("dusted"))
          .hasToString("4");
    }
  }

  @Test
  void aMoveHoldsUpDeploymentsAndRemovalUntilItIsCancelled() throws IOException {
    try (var practice = open()) {
      byte[] large = new byte[600_000];
      new Random(1).nextBytes(large);
      String handle = practice.upload(large);
      Move move = practice.begin("east");
      practice.stepUntil(move, MoveEvent.Draining.class);

      assertThatThrownBy(
              () ->
                  practice.docket.call(
                      ApplyDeployment.of(ADMIN, Json.text(Practice.programJson(2)), "next")))
          .hasMessageContaining("is moving from main to east");
      assertThatThrownBy(() -> practice.docket.call(new StartRemoval(ADMIN, TENANT)))
          .hasMessageContaining("is moving from main to east");
      assertThatThrownBy(() -> practice.docket.call(new StartMove(ADMIN, TENANT, "west")))
          .hasMessageContaining("There is no log");
      assertThatThrownBy(() -> practice.docket.call(new StartMove(STAFF, TENANT, "east")))
          .hasMessageContaining("docket:admin");
      practice.moveTo("main");

      assertThat(practice.holders()).containsExactly("main");
      assertThat(payloads(practice, "east")).isEmpty();
      // A server that starts with a new program finishes a move first.
      practice.begin("east");
      practice.deploy(2);
      assertThat(practice.holders()).containsExactly("east");
      practice.commit(STAFF, "desk.reader.create", "r", Map.of("name", "R", "photo", handle));
      try (InputStream photo =
          practice.docket.call(new FetchFile(STAFF, "desk.reader", "list", "r", "photo")).open()) {
        assertThat(photo.readAllBytes()).isEqualTo(large);
      }
      practice.assertVerifies();
    }
  }

  @Test
  void aTenantThatOutrunsTheCopyIsSlowedAndLosesNothing() {
    try (var practice = open()) {
      Move move = practice.begin("east");
      practice.stepUntil(move, MoveEvent.Arriving.class);
      var pace = new MovePace(ProgressListener.NONE);
      IntStream.range(0, MovePace.STEPS_PER_ROUND).forEach(step -> pace.reached(0, 0));
      addShelves(practice, STAFF, 11);

      MoveSteps.takeOne(practice.docket.logs(), move, pace);

      assertThat(practice.last("main")).isEqualTo(new MoveEvent.Leaving(move, null, 2_048));
      List<CompletableFuture<ActionRecord>> sent =
          IntStream.range(0, 200)
              .mapToObj(
                  n ->
                      submit(
                          practice,
                          ActionCommand.of(
                              "desk.book.create",
                              "b" + n,
                              Map.of("title", "b" + n, "price", 1, "shelf", "s"))))
              .toList();
      finish(practice, move);
      assertThat(sent).allMatch(record -> record.join().error() == null);
      assertThat(column(practice, STAFF, BOOKS, "id")).hasSize(200);
    }
  }

  @Test
  void verifyFindsCopiesThatAreNotWhatLeftAndALogFromBeforeTheMove(@TempDir Path folder) {
    try (var practice = open()) {
      practice.addBook(STAFF, "Moby");
      byte[] eastBefore = export(practice, "east");
      practice.moveTo("east");

      List<LogEntry> entries = new ArrayList<>();
      ExportReader.read(
          new ByteArrayInputStream(export(practice, "east")),
          null,
          (entry, all) -> entries.add(entry));
      assertThat(rechained(entries, text -> text).findings()).isEmpty();
      assertThat(rechained(entries, text -> text.replace("Moby", "Dick")).findings())
          .extracting(Finding::kind)
          .containsExactly(Finding.Kind.MOVE);

      Map<String, byte[]> exports = Map.of("main", export(practice, "main"), "east", eastBefore);
      exports.forEach(
          (log, export) ->
              new OfflineMaintenance(Location.folder(folder.resolve(log)))
                  .importFrom(new ByteArrayInputStream(export), ProgressListener.NONE));
    }
    try (var restored =
        new Practice(
            Location.folder(folder.resolve("main")),
            Map.of("east", Location.folder(folder.resolve("east"))))) {
      assertThat(restored.docket.call(VerifyLog.by(ADMIN)).findings())
          .singleElement()
          .extracting(Finding::message)
          .asString()
          .contains("has ended with no arrival");
    }
  }

  private static byte[] export(Practice practice, String log) {
    var out = new ByteArrayOutputStream();
    new MaintainedLogs(List.of(MaintainedLog.of(practice.docket.logs().get(log))), false, null)
        .export(out);
    return out.toByteArray();
  }

  /** Verifies a forgery whose links all hold. */
  private static Verification rechained(List<LogEntry> entries, UnaryOperator<String> change) {
    var out = new ByteArrayOutputStream();
    var export =
        new ExportWriter(out, LogFormat.VERSION, entries.get(entries.size() - 1).position());
    byte[] link = HashChain.origin();
    for (LogEntry entry : entries) {
      LogEntry forged =
          LogTampering.withPayload(entry, change.apply(new String(entry.payload(), UTF_8)))
              .chainedTo(link);
      export.entry(forged);
      link = forged.link();
    }
    export.end();
    return ExportReader.read(new ByteArrayInputStream(out.toByteArray()), null, (entry, all) -> {});
  }

  @Test
  void watchesAndLiveQueriesEndWithTheReason() {
    try (var practice = open()) {
      new ClusterClient(practice.docket, STAFF, "c").start(SampleGraphs.sequence());
      var watchEnd = new CompletableFuture<String>();
      var queryEnd = new CompletableFuture<Problem>();
      WatchRun.Subscription watch = practice.docket.call(new WatchRun(STAFF, "c", null, null));
      watch.start(
          new WatchRun.Listener() {
            @Override
            public CompletableFuture<?> onEvent(RunEvent event) {
              return CompletableFuture.completedFuture(true);
            }

            @Override
            public void onOverflow(String cursor) {
              watchEnd.complete("overflow");
            }

            @Override
            public void onMove(String cursor) {
              watchEnd.complete("moved");
            }
          });
      watch.caughtUp().join();
      practice
          .docket
          .call(new WatchQuery(STAFF, BOOKS))
          .subscription()
          .start(
              new WatchQuery.Listener() {
                @Override
                public CompletableFuture<?> onAnswer(QueryRecord answer) {
                  return CompletableFuture.completedFuture(true);
                }

                @Override
                public void onEnd(Problem problem) {
                  queryEnd.complete(problem);
                }
              });

      practice.moveTo("east");

      Polling.await(() -> watchEnd.isDone() && queryEnd.isDone());
      assertThat(watchEnd.join()).isEqualTo("moved");
      assertThat(queryEnd.join().message()).contains("moving between logs");
    }
  }
}
