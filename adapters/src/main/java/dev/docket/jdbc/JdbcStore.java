package dev.docket.jdbc;

import dev.docket.deployment.Program;
import dev.docket.error.ErrorCode;
import dev.docket.error.ErrorKind;
import dev.docket.error.RefusedException;
import dev.docket.error.StoreUnavailableException;
import dev.docket.log.LogTail;
import dev.docket.readmodel.Catalog;
import dev.docket.readmodel.Programs;
import dev.docket.readmodel.Snapshot;
import dev.docket.readmodel.Statements;
import dev.docket.readmodel.Store;
import dev.docket.readmodel.Workshop;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The reading side of the store: consistent snapshots for queries, and dedicated connections for
 * long jobs.
 */
public final class JdbcStore implements Store {
  private static final Duration SYNC_PATIENCE = Duration.ofSeconds(10);
  private static final Duration LOCK_PAUSE = Duration.ofMillis(100);
  private static final long ALONE_LOCK = 0x646f636b65740002L;
  private static final Duration LOCK_WAIT = Duration.ofSeconds(5);
  private static final Duration LONGEST_STATEMENT = Duration.ofHours(1);
  private static final int MAX_READ_ATTEMPTS = 3;
  private static final int MAX_WORKSHOPS = 8;

  private final Database database;
  private final Programs programs;
  private final LogTail tail = new LogTail();
  private final Semaphore alone = new Semaphore(1);
  private final Semaphore workshops = new Semaphore(MAX_WORKSHOPS);
  private volatile @Nullable Loaded loaded;

  private record Loaded(long timeline, Catalog catalog) {}

  public JdbcStore(Database database, Programs programs) {
    this(database, programs, true);
  }

  private JdbcStore(Database database, Programs programs, boolean readable) {
    this.database = database;
    this.programs = programs;
    if (readable) { // Opening the database synced it.
      tail.advance(0, inTransaction(sql -> Head.read(sql).mark()));
    }
  }

  /** A store that serves only long jobs, for a database that may lack its head row. */
  public static Store forWork(Database database) {
    return new JdbcStore(database, new Programs(), false);
  }

  @Override
  public LogTail tail() {
    return tail;
  }

  @Override
  public <T> T read(Function<Snapshot, T> reader) {
    return pastSchemaChanges(() -> inTransaction(sql -> reader.apply(snapshot(sql))));
  }

  private static <T> T pastSchemaChanges(Supplier<T> read) {
    for (int attempt = 1; ; attempt++) {
      try {
        return read.get();
      } catch (RuntimeException failure) {
        if (attempt == MAX_READ_ATTEMPTS || !SqlFaults.isSchemaChange(failure)) {
          throw failure;
        }
      }
    }
  }

  /**
   * Reads the head, however busy the readers are, and loads any new program. Returns whether this
   * version may write to the store.
   */
  public boolean feelPulse() {
    return pastSchemaChanges(this::readHead);
  }

  private boolean readHead() {
    try (Connection connection = database.pulse()) {
      DSLContext sql = database.sql(connection);
      LogTail.State known = tail.state();
      Head head = Head.read(sql);
      var unused = snapshot(sql, known, head);
      return !head.needsNewerWriter();
    } catch (SQLException | RuntimeException failure) {
      throw SqlFaults.translate(failure);
    }
  }

  /**
   * The program that the last read found, without reading again. The health check's polling keeps
   * it current.
   */
  public @Nullable Program lastProgram() {
    Loaded last = loaded;
    return last == null ? null : last.catalog().program();
  }

  @Override
  public <T> T work(Function<Workshop, T> job) {
    if (!workshops.tryAcquire()) {
      throw ErrorCode.OVERLOADED.refusal(
          "This node is running " + MAX_WORKSHOPS + " long jobs already.");
    }
    try (Connection connection = database.dedicated(database.vendor().workerSetUp())) {
      connection.setNetworkTimeout(Runnable::run, Math.toIntExact(LONGEST_STATEMENT.toMillis()));
      DSLContext sql = database.sql(connection);
      return job.apply(new Workshop(sql, new EventTable(sql)));
    } catch (SQLException | RuntimeException failure) {
      throw SqlFaults.translate(failure);
    } finally {
      workshops.release();
    }
  }

  @Override
  public <T> T workAlone(Duration patience, Function<Workshop, T> job) {
    long deadline = System.nanoTime() + patience.toNanos();
    await(alone::tryAcquire, deadline);
    try {
      return work(
          workshop -> {
            if (database.vendor().isShared()) {
              await(() -> takeTurn(workshop), deadline);
              // A node that has lost the lock may have a swap under way, which must end first.
              Head.awaitBatch(workshop.sql());
              workshop.commit();
            }
            return job.apply(workshop);
          });
    } finally {
      alone.release();
    }
  }

  /**
   * Tries to take the lock that allows one exclusive job across all nodes. It is held until the
   * connection closes. The wait happens in the server, so that the watchdog can see which session
   * blocks it.
   */
  private static boolean takeTurn(Workshop workshop) {
    try {
      workshop.sql().execute("set local lock_timeout = " + LOCK_WAIT.toMillis());
      Statements.query(workshop.sql(), "select pg_advisory_lock(?)", row -> true, ALONE_LOCK);
      return true;
    } catch (RuntimeException failure) {
      if (!SqlFaults.isLockTimeout(failure)) {
        throw failure;
      }
      return false;
    } finally {
      workshop.sql().connection(Connection::rollback);
    }
  }

  private static void await(BooleanSupplier acquired, long deadline) {
    while (!acquired.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
        throw ErrorCode.OVERLOADED.refusal(
            "A rebuild or a deployment is running. Try again when it has finished.");
      }
      LockSupport.parkNanos(LOCK_PAUSE.toNanos());
    }
  }

  private Snapshot snapshot(DSLContext sql) {
    LogTail.State known = tail.state(); // Before the first statement, which fixes the snapshot.
    return snapshot(sql, known, Head.read(sql));
  }

  private Snapshot snapshot(DSLContext sql, LogTail.State known, Head head) {
    var log = new EventTable(sql);
    long timeline = known.timeline();
    if (database.vendor().isShared()) {
      timeline = tail.observe(known, head.mark(), log);
    } else if (!tail.awaitBeyond(
        head.position() - 1, SYNC_PATIENCE)) { // H2 shows a commit before it is synced.
      throw new StoreUnavailableException("The last commit has not been synced", null);
    }
    Loaded current = loaded;
    if (current == null
        || current.timeline() != timeline
        || current.catalog().epoch() != head.epoch()) {
      current = new Loaded(timeline, Catalog.load(sql, head.epoch(), programs.latest(log)));
      loaded = current;
    }
    return new Snapshot(sql, log, head.mark(), timeline, current.catalog());
  }

  /** The pool rolls the transaction back when the connection returns. */
  private <T> T inTransaction(Function<DSLContext, T> reader) {
    try (Connection connection = database.reader()) {
      return reader.apply(database.sql(connection));
    } catch (SQLException | RuntimeException failure) {
      if (SqlFaults.isTimeLimit(failure)) {
        throw new RefusedException(
            ErrorCode.BUDGET_EXCEEDED
                .problem(
                    "The read took longer than "
                        + Database.QUERY_TIME_LIMIT.toSeconds()
                        + " seconds. Ask for less.")
                .withKind(ErrorKind.TIMEOUT));
      }
      throw SqlFaults.translate(failure);
    }
  }
}
