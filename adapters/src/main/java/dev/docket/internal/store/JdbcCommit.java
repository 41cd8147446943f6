package dev.docket.internal.store;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.log.writer.BatchStore;
import dev.docket.internal.log.writer.BatchStore.CommitUnknownException;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.sql.PipelinedWrites;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Commits a decided batch, and finds out whether it was committed if the database's answer is lost.
 */
final class JdbcCommit implements BatchStore.Commit {
  /** How long the writer tries to find out what became of a commit. */
  private static final Duration INQUIRY_LIMIT = Duration.ofSeconds(15);

  private static final Duration INQUIRY_PAUSE = Duration.ofMillis(200);

  private final Database database;
  private final DSLContext sql;
  private final PipelinedWrites writes;
  private final @Nullable HeadUpdate update;
  private final Listener listener;

  private @Nullable Throwable failure;

  /**
   * The change that a batch makes to the head, and the catalog that it leaves in force.
   *
   * @param locked whether it held the head's lock before its commit was sent
   */
  record HeadUpdate(LogHead from, LogHead to, ReadModelCatalog catalog, boolean locked) {}

  /** Told how the commit ends. */
  interface Listener {
    /** The batch is durable. Called on any thread. */
    void durable(LogHead head);

    /**
     * The attempt failed. Called on the writer's thread, with the head that the commit could still
     * replace if it arrives late.
     */
    void lost(@Nullable LogHead claimed);

    /** The database cannot be reached to find out what became of the commit. */
    void unreachable();
  }

  /** The update is null for a batch that wrote nothing, whose outcome is never in doubt. */
  JdbcCommit(
      Database database,
      DSLContext sql,
      PipelinedWrites writes,
      @Nullable HeadUpdate update,
      Listener listener) {
    this.database = database;
    this.sql = sql;
    this.writes = writes;
    this.update = update;
    this.listener = listener;
  }

  @Override
  public boolean attempt() {
    try {
      writes.sendAndCommit(sql, update == null || update.locked());
      if (update != null) {
        database.vendor().sync(sql);
        listener.durable(update.to());
      }
    } catch (RuntimeException | Error lost) { // The heap may be full, so nothing is allocated here.
      failure = lost;
    }
    return failure == null;
  }

  @Override
  public void resolve() {
    // Nothing says how far an attempt got that ended in an Error.
    RuntimeException lost =
        failure instanceof RuntimeException known
            ? known
            : new CommitUnknownException(requireNonNull(failure));
    boolean inDoubt = update != null && !SqlFaults.isRefusal(lost);
    listener.lost(update != null && inDoubt && !update.locked() ? update.from() : null);
    if (update == null
        || !inDoubt
        || lost instanceof CommitUnknownException
        || !wasCommitted(update, lost)) {
      throw lost;
    }
    listener.durable(update.to());
  }

  private boolean wasCommitted(HeadUpdate intended, RuntimeException lost) {
    long deadline = System.nanoTime() + INQUIRY_LIMIT.toNanos();
    do {
      try (var inquiry = new WriterConnection(database)) {
        boolean landed = findInLog(inquiry.direct(), intended);
        database.sync(inquiry.direct());
        return landed;
      } catch (RuntimeException stillDown) {
        listener.unreachable();
        LockSupport.parkNanos(INQUIRY_PAUSE.toNanos());
      } catch (StackOverflowError | OutOfMemoryError exhausted) {
        throw new CommitUnknownException(exhausted);
      }
    } while (System.nanoTime() - deadline < 0);
    throw new CommitUnknownException(lost);
  }

  /**
   * Looks for the batch in the log. A batch without events only changed the catalog, so that is
   * compared instead. Taking the head's lock waits for the lost transaction to commit or roll back.
   */
  private boolean findInLog(DSLContext sql, HeadUpdate intended) {
    if (!intended.locked()) {
      intended.from().invalidate(sql);
    }
    LogHead found = LogHead.lock(sql);
    return intended.to().position() == intended.from().position()
        ? ReadModelCatalog.load(sql, found.epoch(), intended.catalog().program())
            .pointers()
            .equals(intended.catalog().pointers())
        : database
            .log(sql)
            .at(intended.to().position())
            .filter(entry -> Arrays.equals(entry.link(), intended.to().link()))
            .isPresent();
  }
}
