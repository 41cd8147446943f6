package dev.docket.internal.store.h2;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.mvstore.MVStore;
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

  /** A sixteenth of the heap, where that is more than H2's own 16 MB. */
  private static final int CACHE_MB = (int) Math.max(16, Runtime.getRuntime().maxMemory() >> 24);

  private static final int CHUNK_HEADER_BYTES = 1_024;
  private static final Pattern CHUNK_VERSION = Pattern.compile("chunk:.*?,version:(\\p{XDigit}+)");
  private static final Map<String, H2FileChannel> LOCKED = new ConcurrentHashMap<>();

  private final String name;
  private final FileChannel file;

  /**
   * For each commit under way, a test of whether H2 has abandoned it halfway. Guarded by itself.
   */
  private final List<BooleanSupplier> commits = new ArrayList<>();

  private final H2StagedWrites staged;
  private volatile @Nullable MVStore store;
  private volatile boolean stopped;

  /** An H2 commit, which may fail halfway. */
  interface Commit {
    void run() throws SQLException;
  }

  H2FileChannel(String name, FileChannel file) {
    this.name = name;
    staged = new H2StagedWrites(FilePath.get(name + ".opening"));
    this.file = file;
  }

  /** The channel that holds a file's lock, if it is in this process. */
  static Optional<H2FileChannel> locking(String name) {
    return Optional.ofNullable(LOCKED.get(name));
  }

  /**
   * Called once the database has opened. Applies the writes that were staged while it was opening.
   */
  void opened(MVStore open) throws IOException {
    if (store == null) {
      H2WriteMemory.limit(open); // It waits for writes, so it must not hold this channel's lock.
      open.getFileStore().setCacheSize(CACHE_MB);
      applyStaged(open);
    }
  }

  private synchronized void applyStaged(MVStore open) throws IOException {
    if (store == null) {
      requireRunning();
      stopped = true;
      staged.moveTo(file);
      store = open;
      stopped = false;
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
        requireConsistent(store, bytes);
        writeInSlices(file, bytes, position);
      }
      written = true;
      return length;
    } finally {
      stopped = !written;
    }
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

  private void requireConsistent(MVStore open, ByteBuffer bytes) throws IOException {
    Matcher chunk =
        CHUNK_VERSION.matcher(
            ISO_8859_1.decode(
                bytes.slice(bytes.position(), Math.min(bytes.remaining(), CHUNK_HEADER_BYTES))));
    if (chunk.lookingAt()) {
      long version = Long.parseLong(chunk.group(1), 16);
      long last = open.getFileStore().lastChunkVersion();
      // An old chunk is moved only when none is on its way, into space that the newest has freed.
      if (version > last ? version != last + 1 : open.getCurrentVersion() != last) {
        throw new IOException("H2 failed to write the chunk after version " + last);
      }
    }
    synchronized (commits) {
      if (commits.stream().anyMatch(BooleanSupplier::getAsBoolean)) {
        throw new IOException("H2 failed halfway through a commit");
      }
    }
  }
}
