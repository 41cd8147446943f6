package dev.docket.internal.store.h2;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.db.Store;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePath;
import org.jspecify.annotations.Nullable;

/**
 * H2's file, which takes no more writes once H2's memory may be wrong. It then stays as a kill
 * would leave it. H2 itself goes on writing after an {@link OutOfMemoryError}, and its own signs of
 * failure need memory too, so each write is checked against what must be true of it.
 *
 * <ul>
 *   <li>If H2 fails to serialize a chunk, its pages still count as saved, and the next chunk points
 *       into one that was never written. So chunks must have consecutive versions.
 *   <li>If a commit fails halfway, H2 clears its undo log all the same, and may store the half. So
 *       no commit under way may be torn.
 *   <li>The same can befall the commits that H2 finishes as it opens. So its writes are staged
 *       until it is open.
 * </ul>
 */
final class H2FileChannel extends FileBaseDefault {
  /** The JDK copies each transfer outside the heap, and other reads wait for it. */
  static final int SLICE_BYTES = 256 << 10;

  private static final int PACE_BYTES = 1 << 20;

  /** A sixteenth of the heap, where that is more than H2's own 16 MB. */
  private static final int CACHE_MB = (int) Math.max(16, Runtime.getRuntime().maxMemory() >> 24);

  private static final Map<String, H2FileChannel> LOCKED = new ConcurrentHashMap<>();

  private final String name;
  private final FileChannel file;

  /**
   * For each commit under way, a test of whether H2 has abandoned it halfway. Guarded by itself.
   */
  private final List<BooleanSupplier> commits = new ArrayList<>();

  private final H2StagedWrites staged;
  private final H2ChunkOrder order;
  private final H2RedoLog redo;
  private final Object opening = new Object();
  private volatile @Nullable MVStore store;
  private volatile @Nullable H2Durability durability;
  private volatile boolean stopped;

  /** An H2 commit, which may fail halfway. */
  interface Commit {
    void run() throws SQLException;
  }

  H2FileChannel(String name, FileChannel file) {
    this.name = name;
    staged = new H2StagedWrites(FilePath.get(name + ".opening"));
    order = new H2ChunkOrder(file);
    redo = new H2RedoLog(name);
    this.file = file;
  }

  /** The channel that holds a file's lock, if it is in this process. */
  static Optional<H2FileChannel> locking(String name) {
    return Optional.ofNullable(LOCKED.get(name));
  }

  /**
   * Called with each new connection. On the first, applies the writes that were staged while the
   * database was opening, and then the redo log.
   */
  void opened(H2Connection connection) throws IOException, SQLException {
    synchronized (opening) { // It waits for writes, so it must not hold this channel's lock.
      if (durability == null) {
        boolean recovered = false;
        try {
          recover(connection);
          recovered = true;
        } finally {
          if (!recovered) {
            stop();
          }
        }
      }
      requireRunning();
    }
  }

  private void recover(H2Connection first) throws IOException, SQLException {
    Store engine = first.session().getDatabase().getStore();
    MVStore open = engine.getMvStore();
    var starting = new H2Durability(engine, redo);
    durability = starting;
    H2WriteMemory.endThreads(open);
    var capture = new H2AtomicCapture(open);
    H2WriteMemory.limit(
        open,
        () -> {
          capture.end();
          starting.chunkCaptured();
        });
    H2Compaction.reuseSpaceEarly(open);
    open.getFileStore().setCacheSize(CACHE_MB);
    H2PageWeights.weighExactly(open);
    applyStaged(open);
    H2FilePath.syncFolderOf(FilePath.get(name)); // The file may be new, or renamed by a compaction.
    starting.recover(first);
  }

  private synchronized void applyStaged(MVStore open) throws IOException {
    requireRunning();
    stopped = true;
    staged.moveTo(file, order);
    store = open;
    stopped = false;
  }

  H2Durability durability() {
    return requireNonNull(durability);
  }

  /** Makes what has been committed durable. If it fails, what the disk holds is unknown. */
  void sync() throws IOException {
    requireRunning();
    boolean synced = false;
    try {
      durability().sync();
      synced = true;
    } finally {
      if (!synced) {
        stop();
      }
    }
  }

  synchronized boolean isStopped() {
    return stopped;
  }

  /** Runs a commit. {@code torn} says whether H2 has given it up halfway. */
  void commit(BooleanSupplier torn, Commit commit) throws SQLException {
    synchronized (commits) {
      commits.add(torn);
    }
    boolean whole = false;
    try {
      commit.run();
      whole = true;
    } finally {
      if (!whole) {
        stop();
      }
      synchronized (commits) {
        commits.remove(torn);
      }
    }
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // Reads by position share nothing.
  public int read(ByteBuffer into, long position) throws IOException {
    int limit = into.limit();
    into.limit(into.position() + Math.min(into.remaining(), SLICE_BYTES));
    try {
      return store == null ? readWhileOpening(into, position) : file.read(into, position);
    } finally {
      into.limit(limit);
    }
  }

  @Override
  public synchronized int write(ByteBuffer bytes, long position) throws IOException {
    requireRunning();
    int length = bytes.remaining();
    boolean written = false;
    try {
      if (store == null) {
        staged.write(bytes, position);
      } else {
        ByteBuffer firstSector = bytes.slice(bytes.position(), H2ChunkOrder.SECTOR_BYTES);
        requireConsistent(store, firstSector);
        bytes.position(bytes.position() + H2ChunkOrder.SECTOR_BYTES);
        order.write(
            firstSector, position, () -> writeRest(bytes, position + H2ChunkOrder.SECTOR_BYTES));
        bytes.position(bytes.limit());
      }
      written = true;
      return length;
    } finally {
      stopped = !written;
    }
  }

  /** A background checkpoint syncs as it goes, since one large sync holds up commits. */
  private void writeRest(ByteBuffer bytes, long position) throws IOException {
    long next = position;
    while (bytes.remaining() > PACE_BYTES && durability().isOnBackgroundThread()) {
      writeInSlices(file, bytes.slice(bytes.position(), PACE_BYTES), next);
      file.force(false);
      bytes.position(bytes.position() + PACE_BYTES);
      next += PACE_BYTES;
    }
    writeInSlices(file, bytes, next);
  }

  static void writeInSlices(FileChannel file, ByteBuffer bytes, long position) throws IOException {
    for (long next = position; bytes.hasRemaining(); ) {
      int count =
          file.write(bytes.slice(bytes.position(), Math.min(bytes.remaining(), SLICE_BYTES)), next);
      bytes.position(bytes.position() + count);
      next += count;
    }
  }

  @Override
  protected synchronized void implTruncate(long size) throws IOException {
    requireRunning();
    if (store == null) {
      staged.truncate(size);
    } else {
      file.truncate(size);
    }
  }

  @Override
  public long size() throws IOException {
    return file.size();
  }

  @Override
  public void force(boolean metaData) throws IOException {
    file.force(metaData);
  }

  @Override
  public @Nullable FileLock tryLock(long position, long size, boolean shared) throws IOException {
    FileLock lock = file.tryLock(position, size, shared);
    if (lock != null) {
      LOCKED.put(name, this);
    }
    return lock;
  }

  @Override
  protected void implCloseChannel() throws IOException {
    release();
  }

  /** Gives up the file and its lock. Unlike {@code close}, it can be tried again if it fails. */
  synchronized void release() throws IOException {
    stopped = true;
    if (durability != null) {
      durability.close();
    }
    redo.close();
    staged.discard();
    file.close();
    LOCKED.remove(name, this);
  }

  private synchronized void stop() {
    stopped = true;
  }

  private synchronized int readWhileOpening(ByteBuffer into, long position) throws IOException {
    return staged.read(into, position, file);
  }

  private void requireRunning() throws IOException {
    if (stopped) {
      throw new IOException("The file takes no writes until the database is opened again");
    }
  }

  private void requireConsistent(MVStore open, ByteBuffer firstSector) throws IOException {
    long last = open.getFileStore().lastChunkVersion();
    if (H2ChunkOrder.Chunk.startingWith(firstSector)
        .filter(chunk -> chunk.version() != last + 1)
        .isPresent()) {
      throw new IOException("H2 failed to write the chunk after version " + last);
    }
    synchronized (commits) {
      if (commits.stream().anyMatch(BooleanSupplier::getAsBoolean)) {
        throw new IOException("H2 failed halfway through a commit");
      }
    }
  }
}
