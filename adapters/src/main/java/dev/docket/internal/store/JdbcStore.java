package dev.docket.internal.store;

import dev.docket.error.ErrorCode;
import dev.docket.error.ErrorKind;
import dev.docket.error.RefusedException;
import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.tenancy.DirectoryReader;
import dev.docket.internal.projection.tenancy.TenantFence;
import dev.docket.internal.tenancy.TenantScope;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * The reading side of the store: consistent snapshots for queries, and dedicated connections for
 * long jobs.
 */
public final class JdbcStore implements ReadStore {
  private static final Duration SYNC_TIMEOUT = Duration.ofSeconds(10);
  private static final int MAX_READ_ATTEMPTS = 3;

  private final Database database;
  private final ProgramCache programs;
  private final JobConnections jobs;
  private final WriteBehind writeBehind;
  private final LogTail tail = new LogTail();
  private volatile @Nullable Loaded loaded;

  private volatile BooleanSupplier answers = () -> true;

  private record Loaded(long timeline, ReadModelCatalog catalog, TenantFence fence) {}

  public JdbcStore(Database database, ProgramCache programs, WriteBehind writeBehind) {
    this(database, programs, writeBehind, true);
  }

  private JdbcStore(
      Database database, ProgramCache programs, WriteBehind writeBehind, boolean readable) {
    this.writeBehind = writeBehind;
    this.database = database;
    this.programs = programs;
    jobs = new JobConnections(database);
    if (readable) {
      tail.advance(0, inTransaction(this::durableHead));
    }
  }

  /** Opening the database synced it, but did not wait for replicas. */
  private LogMark durableHead(DSLContext sql) {
    LogMark head = LogHead.read(sql).mark();
    database.awaitReplicas(sql);
    return head;
  }

  /** A store that serves only long jobs, for a database that may lack its head row. */
  public static ReadStore forWork(Database database) {
    return new JdbcStore(
        database, new ProgramCache(), new WriteBehind(WriteBehind.Threshold.DEFAULT), false);
  }

  @Override
  public LogTail tail() {
    return tail;
  }

  /**
   * Makes reads fail at once while the store is known to be down. Each would wait seconds for it,
   * on a thread that other logs need.
   */
  public void failReadsUnless(BooleanSupplier answers) {
    this.answers = answers;
  }

  @Override
  public <T> T read(Function<ReadSnapshot, T> reader) {
    if (!answers.getAsBoolean()) {
      throw new StoreUnavailableException("The store does not answer", null);
    }
    return read(reader, MAX_READ_ATTEMPTS);
  }

  /** Runs again once the writer has caught up any tables that it needs and finds behind. */
  private <T> T read(Function<ReadSnapshot, T> reader, int attempts) {
    var guard = new TrailGuard(writeBehind);
    try {
      T answer =
          retryingOnSchemaChange(() -> inTransaction(sql -> reader.apply(snapshot(sql, guard))));
      if (!guard.isTripped()) {
        return answer;
      }
    } catch (RuntimeException failure) {
      if (!guard.isTripped()) {
        throw failure;
      }
    }
    if (attempts == 1) {
      throw new StoreUnavailableException("Another node keeps the tables behind the log", null);
    }
    return writeBehind.afterCatchUp(attempts == 2, () -> read(reader, attempts - 1));
  }

  /** jOOQ would wrap a refusal that passed through it, so the connection is taken out first. */
  @Override
  public <T> T streamingDerivedTables(ReadSnapshot snapshot, Supplier<T> statements) {
    if (snapshot.sql().family() != SQLDialect.H2) {
      return statements.get();
    }
    try {
      return EmbeddedH2.INSTANCE.lazily(
          snapshot.sql().connectionResult(open -> open), statements::get);
    } catch (SQLException failure) {
      throw SqlFaults.translate(failure);
    }
  }

  private static <T> T retryingOnSchemaChange(Supplier<T> read) {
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
   * Reads the head, however busy the readers are, loads any new program, and has tables that trail
   * caught up. Returns whether this version may use the store.
   */
  public boolean pollHead() {
    return retryingOnSchemaChange(this::readHead);
  }

  private boolean readHead() {
    try (Connection connection = database.healthConnection()) {
      DSLContext sql = database.sql(connection);
      LogTail.State known = tail.state();
      LogHead head = LogHead.read(sql);
      if (head.needsNewerWriter()) {
        return false;
      }
      var unused = snapshot(sql, known, head, model -> {});
      writeBehind.onPoll(head, jobs.isLocked(sql));
      return true;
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
  public <T> T runJob(Function<JobConnection, T> job) {
    return jobs.run(job, false);
  }

  @Override
  public <T> T runRecurringJob(Function<JobConnection, T> job) {
    return jobs.run(job, true);
  }

  @Override
  public <T> T runExclusiveJob(Duration timeout, Function<JobConnection, T> job) {
    return writeBehind.duringJob(() -> jobs.runExclusive(timeout, job));
  }

  private ReadSnapshot snapshot(DSLContext sql, TrailGuard guard) {
    LogTail.State known = tail.state(); // Before the first statement, which fixes the snapshot.
    LogHead head = LogHead.read(sql);
    return snapshot(sql, known, head, model -> guard.beforeUse(model, head));
  }

  private ReadSnapshot snapshot(
      DSLContext sql, LogTail.State known, LogHead head, Consumer<ReadModel<?>> beforeUse) {
    if (head.needsNewerWriter()) {
      throw StoreVersion.outdated(head);
    }
    LogReader log = JdbcLogReader.ofSnapshot(sql, database.cutover());
    long timeline = known.timeline();
    if (database.vendor().isShared()) {
      // The writer may have had this commit confirmed since the transaction began.
      if (!head.mark().equals(known.head()) && !head.mark().equals(tail.state().head())) {
        database.awaitReplicas(sql);
      }
      timeline = tail.observe(known, head.mark(), log);
    } else if (!tail.awaitPositionAfter(
        head.position() - 1, SYNC_TIMEOUT)) { // H2 shows a commit before it is synced.
      throw new StoreUnavailableException("The last commit has not been synced", null);
    }
    Loaded current = loaded;
    if (current == null
        || current.timeline() != timeline
        || current.catalog().epoch() != head.epoch()) {
      current =
          new Loaded(
              timeline,
              ReadModelCatalog.load(sql, log, head.epoch(), programs.latest(log)),
              new TenantFence());
      loaded = current;
    }
    var snapshot = new ReadSnapshot(sql, log, head.mark(), timeline, current.catalog(), beforeUse);
    String tenant = TenantScope.current();
    if (!tenant.isEmpty()) {
      current.fence().requireHeld(DirectoryReader.of(snapshot), tenant);
    }
    return snapshot;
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
