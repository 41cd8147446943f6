package dev.docket.internal.store.h2;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.h2.engine.Constants;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;
import org.jspecify.annotations.Nullable;

/**
 * A file system for H2 that can say what a power cut would leave: all that was synced, and any of
 * the sectors written since. Public, since H2 creates it.
 */
public final class PowerCutDisk extends FilePathWrapper {
  private static final int SECTOR_BYTES = 512;
  private static final Map<Path, Contents> FILES = new HashMap<>();
  private static Listener beforeSync = file -> {};

  static {
    FilePath.register(new PowerCutDisk());
  }

  /** Runs with no other write under way. */
  interface Listener {
    void beforeSync(Path file) throws IOException;
  }

  /** Part of a sector, or a truncation if it has no bytes. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Change(int position, byte[] bytes) {}

  private static final class Contents {
    private byte[] synced;
    private final List<Change> unsynced = new ArrayList<>();

    Contents(byte[] synced) {
      this.synced = synced;
    }

    byte[] with(List<Change> changes) {
      byte[] result = synced.clone();
      int length = result.length;
      for (Change change : changes) {
        int end = change.position() + change.bytes().length;
        if (end > result.length) {
          result = Arrays.copyOf(result, 2 * end);
        }
        System.arraycopy(change.bytes(), 0, result, change.position(), change.bytes().length);
        if (change.bytes().length == 0) {
          Arrays.fill(result, end, result.length, (byte) 0);
        }
        length = change.bytes().length == 0 ? Math.min(length, end) : Math.max(length, end);
      }
      return Arrays.copyOf(result, length);
    }
  }

  /** A new disk, with a database in a folder. */
  static H2DataSource database(Path folder, Listener listener) throws IOException {
    synchronized (FILES) {
      FILES.clear();
      try (var files = Files.newDirectoryStream(folder)) {
        for (Path file : files) {
          FILES.put(file, new Contents(Files.readAllBytes(file)));
        }
      }
      beforeSync = listener;
    }
    return new H2DataSource(H2DataSource.url("cut:" + folder.resolve("docket")));
  }

  /** Writes into a folder what a cut might leave now. */
  static void cut(Random random, Path into) throws IOException {
    double kept = new double[] {0, 0.5, 0.97, 1}[random.nextInt(4)];
    for (Map.Entry<Path, Contents> file : FILES.entrySet()) {
      Contents contents = file.getValue();
      Files.write(
          into.resolve(file.getKey().getFileName()),
          contents.with(
              contents.unsynced.stream().filter(any -> random.nextDouble() < kept).toList()));
    }
  }

  @Override
  public String getScheme() {
    return "cut";
  }

  @Override
  public FileChannel open(String mode) throws IOException {
    var file = new Recorded(Path.of(getBase().toString()), mode);
    return name.endsWith(Constants.SUFFIX_MV_FILE) ? new H2FileChannel(name, file) : file;
  }

  private static final class Recorded extends FileBaseDefault {
    private final Path path;
    private final FileChannel file;
    private final Contents contents;

    Recorded(Path path, String mode) throws IOException {
      this.path = path;
      file = new UninterruptibleFile(path.toString(), mode);
      synchronized (FILES) {
        contents = FILES.computeIfAbsent(path, created -> new Contents(new byte[0]));
      }
    }

    @Override
    public synchronized int read(ByteBuffer into, long position) throws IOException {
      return file.read(into, position);
    }

    @Override
    public synchronized int write(ByteBuffer bytes, long position) throws IOException {
      synchronized (FILES) {
        ByteBuffer copy = bytes.duplicate();
        for (int at = (int) position; copy.hasRemaining(); ) {
          byte[] part = new byte[Math.min(copy.remaining(), SECTOR_BYTES - at % SECTOR_BYTES)];
          copy.get(part);
          contents.unsynced.add(new Change(at, part));
          at += part.length;
        }
      }
      return file.write(bytes, position);
    }

    @Override
    protected void implTruncate(long size) throws IOException {
      synchronized (FILES) {
        contents.unsynced.add(new Change((int) size, new byte[0]));
      }
      file.truncate(size);
    }

    @Override
    public void force(boolean metaData) throws IOException {
      synchronized (FILES) {
        beforeSync.beforeSync(path);
        contents.synced = contents.with(contents.unsynced);
        contents.unsynced.clear();
      }
    }

    @Override
    public long size() throws IOException {
      return file.size();
    }

    @Override
    public @Nullable FileLock tryLock(long position, long size, boolean shared) throws IOException {
      return file.tryLock(position, size, shared);
    }

    @Override
    protected void implCloseChannel() throws IOException {
      file.close();
    }
  }
}
