package dev.docket.internal.store.h2;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.h2.mvstore.DataUtils;
import org.h2.store.fs.FilePath;

/**
 * Numbered records in two files, which are filled in turn and overwritten from their start. A
 * record is its checksum, its length, its number and its bytes.
 */
final class H2RedoLog {
  private static final int HEAD_BYTES = 2 * Integer.BYTES + Long.BYTES;

  private final List<FilePath> paths;
  private final List<FileChannel> files = new ArrayList<>();
  private int current;
  private long filled;
  private boolean closed;

  /** Applies one record. */
  interface Replay {
    void apply(long number, ByteBuffer record) throws SQLException;
  }

  H2RedoLog(String database) {
    paths = List.of(FilePath.get(database + ".redo0"), FilePath.get(database + ".redo1"));
  }

  /** The record is durable when this returns. */
  synchronized void append(long number, ByteBuffer record) throws IOException {
    if (closed) {
      throw new IOException("The redo log is closed");
    }
    if (files.size() < paths.size()) {
      open();
    }
    var framed = ByteBuffer.allocate(HEAD_BYTES + record.remaining());
    framed.putInt(0).putInt(record.remaining()).putLong(number).put(record).flip();
    H2FileChannel.writeInSlices(files.get(current), framed.putInt(0, checksum(framed)), filled);
    files.get(current).force(false);
    filled += framed.limit();
  }

  /** How many bytes the current file has been given since the last {@link #turn}. */
  synchronized long filled() {
    return filled;
  }

  /** Goes on in the other file, whose records must no longer be needed. */
  synchronized void turn() {
    current = 1 - current;
    filled = 0;
  }

  /** Applies the records that follow a number without a gap. */
  void replayAfter(long number, Replay replay) throws IOException, SQLException {
    long last = number;
    for (int file : new int[] {0, 1, 0}) {
      if (paths.get(file).exists()) {
        try (FileChannel records = paths.get(file).open("r")) {
          last = replayAfter(last, records, replay);
        }
      }
    }
  }

  private static long replayAfter(long number, FileChannel file, Replay replay)
      throws IOException, SQLException {
    long last = number;
    for (long position = 0; position + HEAD_BYTES <= file.size(); ) {
      int length = read(file, position, HEAD_BYTES).getInt(Integer.BYTES);
      if (length < 0 || length > file.size() - position - HEAD_BYTES) {
        break;
      }
      ByteBuffer framed = read(file, position, HEAD_BYTES + length);
      if (framed.getInt(0) != checksum(framed)) {
        break;
      }
      if (framed.getLong(2 * Integer.BYTES) == last + 1) {
        replay.apply(++last, framed.position(HEAD_BYTES));
      }
      position += framed.limit();
    }
    return last;
  }

  synchronized void delete() throws IOException {
    closeFiles();
    paths.forEach(FilePath::delete);
    filled = 0;
  }

  synchronized void close() throws IOException {
    closed = true;
    closeFiles();
  }

  private void open() throws IOException {
    closeFiles();
    for (FilePath path : paths) {
      files.add(path.open("rw"));
    }
    H2FilePath.syncFolderOf(paths.get(0));
  }

  private void closeFiles() throws IOException {
    while (!files.isEmpty()) {
      files.remove(0).close();
    }
  }

  private static ByteBuffer read(FileChannel file, long position, int length) {
    var bytes = ByteBuffer.allocate(length);
    DataUtils.readFully(file, position, bytes);
    return bytes;
  }

  private static int checksum(ByteBuffer framed) {
    var checksum = new CRC32C();
    checksum.update(framed.slice(Integer.BYTES, framed.limit() - Integer.BYTES));
    return (int) checksum.getValue();
  }
}
