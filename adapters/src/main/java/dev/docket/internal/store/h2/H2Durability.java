package dev.docket.internal.store.h2;

import dev.docket.internal.support.Threads;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.h2.engine.SessionLocal;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.db.Store;

/**
 * Makes commits durable. H2's only means is a checkpoint, which writes every changed page and its
 * parents: some twenty times what a batch's rows take. So each commit's rows go to a redo log, and
 * checkpoints run in the background. After a commit that the log cannot hold, such as DDL's, a sync
 * is a checkpoint.
 *
 * <p>H2's file holds the number of the last record that it includes. Numbers start at random, so
 * that no log fits another file.
 */
final class H2Durability {
  private static final String LAST_RECORD = "last";
  private static final long IDLE_SECONDS = 1;

  /** The timer may wait for a session, which waits for a checkpoint to begin. */
  private static final int THREADS = 2;

  private final MVStore store;
  private final H2RedoLog log;
  private final H2CommitCount commits;
  private final MVMap<String, Long> marker;
  private final WriteBuffer unsynced = new WriteBuffer(64 << 10);
  private final ScheduledExecutorService background =
      Executors.newScheduledThreadPool(THREADS, Threads.named("docket-checkpoint"));
  private final AtomicBoolean compactionDue = new AtomicBoolean();

  /** Only on the thread of a background checkpoint: released when its content is fixed. */
  @SuppressWarnings("ThreadLocalUsage") // It belongs to this database's thread.
  private final ThreadLocal<Semaphore> captured = new ThreadLocal<>();

  private volatile boolean checkpointing;
  private long number = ThreadLocalRandom.current().nextLong();

  /** False if the next sync must be a checkpoint. */
  private boolean logging;

  /** What the count of commits and H2's version are, if every commit has been logged. */
  private long expectedSteps;

  private long expectedVersion;
  private long stepsAtCheckpoint;
  private boolean syncedLately;

  H2Durability(Store engine, H2RedoLog log) {
    store = engine.getMvStore();
    this.log = log;
    commits = new H2CommitCount(engine.getTransactionStore());
    marker = store.openMap("docket.redo");
  }

  /** Replays the log on the first connection, and then starts the background work. */
  synchronized void recover(H2Connection first) throws IOException, SQLException {
    Long last = marker.get(LAST_RECORD);
    if (last != null) {
      log.replayAfter(
          last,
          (replayed, changes) -> {
            H2RowChanges.apply(first.session(), changes);
            first.commit();
            marker.put(LAST_RECORD, replayed);
          });
    }
    // No checkpoint follows yet, so that a database on a full disk can be read.
    stepsAtCheckpoint = commits.steps();
    var unused =
        background.scheduleWithFixedDelay(
            this::checkpointIfIdle, IDLE_SECONDS, IDLE_SECONDS, TimeUnit.SECONDS);
  }

  /**
   * Runs a session's commit. No sync comes between logging its rows and its end, so the count of
   * commits shows any other that was not logged.
   */
  void commit(SessionLocal session, H2FileChannel.Commit commit) throws SQLException {
    synchronized (this) {
      if (logging) {
        logging = false;
        if (H2RowChanges.write(session, unsynced, store.getAutoCommitMemory() / 16)) {
          expectedSteps += H2CommitCount.STEPS_PER_COMMIT;
          commit.run();
          logging = true;
          return;
        }
      }
    }
    commit.run();
  }

  /** Makes durable all that any session has committed. */
  synchronized void sync() throws IOException {
    boolean covered = logging && commits.steps() == expectedSteps;
    logging = false;
    syncedLately = true;
    marker.put(LAST_RECORD, ++number);
    // A chunk that H2 stored by itself may hold more than the record that it names.
    if (covered
        && store.getCurrentVersion() == expectedVersion
        && (checkpointing || isStored(expectedVersion))) {
      log.append(number, unsynced.getBuffer().flip());
      if (isCheckpointDue()) {
        startCheckpoint();
      }
    } else {
      checkpoint();
    }
    unsynced.clear();
    logging = true;
  }

  /** Leaves everything in H2's own file. */
  synchronized void dropLog() throws IOException {
    checkpoint();
    log.delete();
  }

  /** Called by the thread that stores a chunk, once it has fixed what the chunk holds. */
  void chunkCaptured() {
    Semaphore waiting = captured.get();
    if (waiting != null) {
      waiting.release();
    }
    if (compactionDue.compareAndSet(false, true)) {
      try {
        background.execute(this::compact);
      } catch (RejectedExecutionException closed) {
        // The file takes no more writes.
      }
    }
  }

  boolean isOnBackgroundThread() {
    return captured.get() != null;
  }

  void close() {
    background.shutdown();
  }

  private boolean isCheckpointDue() {
    // Writes go on meanwhile, and wait if they reach H2's own limit.
    int enough = store.getAutoCommitMemory() / 4;
    return (store.getUnsavedMemory() > enough || log.filled() > enough / 4)
        && !checkpointing
        && !compactionDue.get();
  }

  /**
   * The session waits for the capture, so that the chunk ends with the current file's last record.
   */
  private void startCheckpoint() {
    requireStored(expectedVersion); // The log's other file is about to be overwritten.
    var capture = new Semaphore(0);
    checkpointing = true;
    background.execute(
        () -> {
          try {
            captured.set(capture);
            store.commit();
          } finally {
            checkpointing = false;
            capture.release();
            captured.remove();
          }
        });
    capture.acquireUninterruptibly();
    expectedVersion++;
    log.turn();
  }

  private void checkpoint() {
    logging = false;
    long steps = commits.steps();
    store.executeFilestoreOperation(
        () -> {
          store.commit();
          expectedVersion = store.getCurrentVersion();
          requireStored(expectedVersion);
        });
    expectedSteps = steps;
    stepsAtCheckpoint = steps;
    log.turn();
  }

  /** A write may have failed with no memory left to say so. */
  private boolean isStored(long version) {
    return store.getFileStore().lastChunkVersion() >= version;
  }

  private void requireStored(long version) {
    if (!isStored(version)) {
      throw new IllegalStateException("H2 failed to write its last chunk");
    }
  }

  /** This stands in for H2's own timer, which would also fire under load. */
  private synchronized void checkpointIfIdle() {
    if (!syncedLately && commits.steps() != stepsAtCheckpoint) {
      checkpoint();
    }
    syncedLately = false;
  }

  private void compact() {
    try {
      H2Compaction.step(store);
    } finally {
      compactionDue.set(false);
    }
  }
}
