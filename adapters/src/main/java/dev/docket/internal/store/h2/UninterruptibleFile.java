package dev.docket.internal.store.h2;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import org.h2.store.fs.FileBaseDefault;
import org.jspecify.annotations.Nullable;

/**
 * A file that stays open when a thread that uses it is interrupted, as the JDK's channels do not.
 * H2's "async" file system does too, but hands each read to another thread and waits. Its "retry"
 * reopens the file, which then stays locked after H2 has closed it. Buffers must be on the heap.
 */
final class UninterruptibleFile extends FileBaseDefault {
  private final RandomAccessFile file;

  /** On macOS only a channel's sync empties the disk's own cache. No interrupt closes this kind. */
  private final AsynchronousFileChannel syncs;

  UninterruptibleFile(String path, String mode) throws IOException {
    file = new RandomAccessFile(path, mode);
    try {
      syncs = AsynchronousFileChannel.open(Path.of(path), mode.equals("r") ? READ : WRITE);
    } catch (IOException | RuntimeException | Error failure) {
      file.close();
      throw failure;
    }
  }

  @Override
  public synchronized int read(ByteBuffer into, long position) throws IOException {
    file.seek(position);
    int count = file.read(into.array(), into.arrayOffset() + into.position(), into.remaining());
    into.position(into.position() + Math.max(0, count));
    return count;
  }

  @Override
  public synchronized int write(ByteBuffer bytes, long position) throws IOException {
    int count = bytes.remaining();
    file.seek(position);
    file.write(bytes.array(), bytes.arrayOffset() + bytes.position(), count);
    bytes.position(bytes.limit());
    return count;
  }

  @Override
  protected synchronized void implTruncate(long size) throws IOException {
    file.setLength(Math.min(size, file.length()));
  }

  @Override
  public synchronized long size() throws IOException {
    return file.length();
  }

  /** Reads go on meanwhile. */
  @Override
  public void force(boolean metaData) throws IOException {
    syncs.force(metaData);
  }

  /** This does not block, so an interrupt does not close the channel. */
  @Override
  public @Nullable FileLock tryLock(long position, long size, boolean shared) throws IOException {
    return file.getChannel().tryLock(position, size, shared);
  }

  @Override
  protected synchronized void implCloseChannel() throws IOException {
    try (syncs) {
      file.close();
    }
  }
}
