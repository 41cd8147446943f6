package dev.docket.internal.store;

import static dev.docket.internal.store.NotesNode.ADMIN;
import static dev.docket.internal.store.NotesNode.CLERK;
import static dev.docket.testing.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.SearchRecords;
import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.support.Faults;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.StartVerification;
import dev.docket.query.AsOf;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import java.lang.reflect.Proxy;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.h2.message.DbException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** What a node does beside its answers when the store fails or is slow. */
@Timeout(60)
class StoreFailureTest {
  private final List<String> errors = new CopyOnWriteArrayList<>();
  private final Logger logger = (Logger) LoggerFactory.getLogger("dev.docket");
  private final AppenderBase<ILoggingEvent> listener =
      new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent line) {
          if (line.getLevel().isGreaterOrEqual(Level.WARN)) {
            errors.add(line.getFormattedMessage());
          }
        }
      };

  @BeforeEach
  void listen() {
    listener.start();
    logger.addAppender(listener);
  }

  @AfterEach
  void stopListening() {
    logger.detachAppender(listener);
  }

  @Test
  void anOutageIsLoggedOnceUnderTheIdThatEveryAnswerHas() {
    class Outage extends SQLException {}

    Set<String> ids =
        Stream.generate(() -> new StoreUnavailableException("The store failed", new Outage()))
            .limit(100)
            .map(failure -> Faults.problem(failure).metadata().get("errorId"))
            .collect(Collectors.toSet());

    assertThat(ids).hasSize(1);
    assertThat(errors).containsOnlyOnce("STORE_UNAVAILABLE errorId=" + ids.iterator().next());
  }

  @Test
  void aNodeThatMayNotLookForFrozenOnesSaysSo() throws Exception {
    Location location =
        Location.url(TestDatabases.postgresUrl() + "&currentSchema=public,pg_catalog");
    NotesNode.execute(location, "create view pg_stat_activity as select 1 as hidden");
    try (DocketAssembly node = NotesNode.start(location)) {
      await(() -> errors.stream().anyMatch(line -> line.startsWith("Frozen nodes cannot be")));
    }
  }

  @Test
  void aJobWhoseProgressCannotBeStoredSaysSo() throws Exception {
    Location location = TestDatabases.create(DatabaseVendor.POSTGRESQL);
    try (DocketAssembly node = NotesNode.start(location)) {
      NotesNode.execute(
          location,
          "create function refuse() returns trigger language plpgsql as 'begin raise exception ''no''; end'",
          "create trigger refuse before update on docket_job execute function refuse()");
      node.call(new StartVerification(ADMIN, null, null));
      await(() -> errors.stream().anyMatch(line -> line.startsWith("A job's progress was not")));
    }
  }

  @Test
  void aReadThatH2FailsForAnIndexBeingAddedRunsAgain() {
    var attempts = new AtomicInteger();
    try (DocketAssembly node = NotesNode.start(Location.memory())) {
      int answeredAt =
          node.engine()
              .store()
              .read(
                  snapshot ->
                      snapshot
                          .sql()
                          .connectionResult(
                              connection -> {
                                if (attempts.incrementAndGet() == 1) {
                                  throw DbException.convert(new ConcurrentModificationException())
                                      .getSQLException();
                                }
                                return attempts.get();
                              }));
      assertThat(answeredAt).isEqualTo(2);
    }
  }

  /** The first two connections are the pools'. A cache of no valid size fails after both. */
  @ParameterizedTest
  @ValueSource(strings = {"docket-readers", "docket-health", "cache"})
  void aStartThatFailsLeavesNoPoolAndNoOpenFile(String part, @TempDir Path folder)
      throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    var connections = new AtomicInteger();
    Thread starter = Thread.currentThread();
    int failing = List.of("docket-readers", "docket-health").indexOf(part);
    DocketSettings settings =
        DocketSettings.of(Location.folder(folder))
            .withCachedAggregates(failing < 0 ? -1 : 10)
            .withConnections(
                source ->
                    (DataSource)
                        Proxy.newProxyInstance(
                            getClass().getClassLoader(),
                            new Class<?>[] {DataSource.class},
                            (proxy, method, arguments) -> {
                              if (method.getName().equals("getConnection")
                                  && Thread.currentThread() == starter
                                  && connections.getAndIncrement() == failing) {
                                throw new SQLException("Too many connections");
                              }
                              return method.invoke(source, arguments);
                            }));

    assertThatThrownBy(() -> DocketAssembly.start(settings)).isInstanceOf(RuntimeException.class);

    try (var file = FileChannel.open(folder.resolve("docket.mv.db"), StandardOpenOption.WRITE)) {
      assertThat(file.tryLock()).isNotNull();
    }
    await(
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(
                    thread -> !before.contains(thread) && thread.getName().startsWith("docket-")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"records", "history"})
  void questionsThatWaitToCatchUpLeaveRoomForOtherQueries(String model) throws Exception {
    Location location = TestDatabases.create(DatabaseVendor.POSTGRESQL);
    try (DocketAssembly node = NotesNode.start(location);
        Connection otherNode = DataSources.of(location).getConnection()) {
      Callable<Object> question =
          model.equals("records")
              ? () -> node.call(new SearchRecords(CLERK, RecordFilter.ANY, null, 10))
              : () ->
                  node.call(
                      new RunQuery(
                          CLERK, QueryRequest.of("desk.note", "list").at(new AsOf.Position(1))));
      question.call();
      NotesNode.create(node, "late");
      otherNode.setClientInfo("ApplicationName", "apart from the watchdog");
      otherNode.setAutoCommit(false);
      otherNode.createStatement().execute("select 1 from docket_trailing_model for update");
      List<FutureTask<Object>> waiting = new ArrayList<>();
      try {
        while (waiting.size() < 12) {
          var answer = new FutureTask<>(question);
          var thread = new Thread(answer);
          thread.start();
          waiting.add(answer);
          await(
              () ->
                  answer.isDone()
                      || Stream.of(thread.getStackTrace())
                          .anyMatch(
                              frame ->
                                  frame.getClassName().endsWith("AsyncReadModelRunner")
                                      && frame.getMethodName().equals("withLock")));
        }

        assertThat(NotesNode.titles(node)).containsExactly("late");
      } finally {
        otherNode.rollback();
      }
      for (FutureTask<Object> answer : waiting) {
        assertThat(answer.get()).isNotNull();
      }
    }
  }
}
