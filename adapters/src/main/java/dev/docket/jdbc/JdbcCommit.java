package dev.docket.jdbc;

import static java.util.Objects.requireNonNull;

import dev.docket.readmodel.Catalog;
import dev.docket.readmodel.RoundTrip;
import dev.docket.writer.BatchStore;
import dev.docket.writer.BatchStore.CommitUnknownException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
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
  private final RoundTrip writes;
  private final @Nullable Move move;
  private final Listener listener;
  private final CompletableFuture<Boolean> durable = new CompletableFuture<>();
  private @Nullable Throwable failure;

  /**
   * The change that a batch makes to the head, and the catalog that it leaves in force.
   *
   * @param locked whether it held the head's lock before its commit was sent
   */
  record Move(Head from, Head to, Catalog catalog, boolean locked) {}

  /** Told how the commit ends. */
  interface Listener {
    /** The batch is durable. Called on any thread. */
    void durable(Head head);

    /**
     * The attempt failed. Called on the writer's thread, with the head that the commit could still
     * replace if it arrives late.
     */
    void lost(@Nullable Head claimed);

    /** The database cannot be reached to find out what became of the commit. */
    void unreachable();
  }

  /** The update is null for a batch that wrote nothing, whose outcome is never in doubt. */
  JdbcCommit(
      Database database, DSLContext sql, RoundTrip writes, @Nullable Move move, Listener listener) {
    this.database = database;
    this.sql = sql;
    this.writes = writes;
    this.move = move;
    this.listener = listener;
  }

  @Override
  public boolean attempt() {
    try {
      writes.sendAndCommit(sql, move == null || move.locked());
      if (move != null) {
        database.vendor().sync(sql);
        listener.durable(move.to());
      }
    } catch (RuntimeException | Error lost) { // The heap may be full, so nothing is allocated here.
      failure = lost;
    } finally {
      durable.complete(failure == null);
    }
    return failure == null;
  }

  /** Waits for the attempt to end, and says whether it succeeded. */
  boolean await() {
    return durable.join();
  }

  @Override
  public void resolve() {
    // Nothing says how far an attempt got that ended in an Error.
    RuntimeException lost =
        failure instanceof RuntimeException known
            ? known
            : new CommitUnknownException(requireNonNull(failure));
    boolean inDoubt = move != null && !SqlFaults.isRefusal(lost);
    listener.lost(move != null && inDoubt && !move.locked() ? move.from() : null);
    if (move == null || !inDoubt || lost instanceof CommitUnknownException || !landed(move, lost)) {
      throw lost;
    }
    listener.durable(move.to());
  }

  private boolean landed(Move meant, RuntimeException lost) {
    long deadline = System.nanoTime() + INQUIRY_LIMIT.toNanos();
    do {
      try (var inquiry = new WriterConnection(database)) {
        boolean landed = inquire(inquiry.direct(), meant);
        database.vendor().sync(inquiry.direct());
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
  private static boolean inquire(DSLContext sql, Move meant) {
    if (!meant.locked()) {
      meant.from().retire(sql);
    }
    Head found = Head.lock(sql);
    return meant.to().position() == meant.from().position()
        ? Catalog.load(sql, found.epoch(), meant.catalog().program())
            .pointers()
            .equals(meant.catalog().pointers())
        : new EventTable(sql)
            .at(meant.to().position())
            .filter(entry -> Arrays.equals(entry.link(), meant.to().link()))
            .isPresent();
  }
}
