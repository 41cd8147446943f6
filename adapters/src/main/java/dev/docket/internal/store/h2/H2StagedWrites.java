package dev.docket.internal.store.h2;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.h2.mvstore.DataUtils;
import org.h2.store.fs.FilePath;
import org.jspecify.annotations.Nullable;

/**
 * Holds H2's writes in a separate file until they are known to be correct. They cannot be held in
 * memory, because recovering a large transaction writes too much. Not thread-safe.
 */
final class H2StagedWrites {
  private final FilePath path;
  private final List<Change> changes = new ArrayList<>();
  private @Nullable FileChannel kept;
  private long keptBytes;

  private sealed interface Change {}

  private record Write(long position, int length, long keptAt) implements Change {}

  private record Truncation(long size) implements Change {}

  H2StagedWrites(FilePath path) {
    this.path = path;
  }

  void write(ByteBuffer bytes, long position) throws IOException {
    if (kept == null) {
      kept = path.open("rw");
    }
    var write = new Write(position, bytes.remaining(), keptBytes);
    H2FileChannel.writeInSlices(kept, bytes, keptBytes);
    changes.add(write);
    keptBytes += write.length();
  }

  void truncate(long size) {
    changes.add(new Truncation(size));
  }

  /** Reads a file as the writes will leave it. No read of H2's spans two of its writes. */
  int read(ByteBuffer into, long position, FileChannel file) throws IOException {
    for (int i = changes.size() - 1; i >= 0; i--) {
      if (changes.get(i) instanceof Write write
          && position >= write.position()
          && position < write.position() + write.length()) {
        return requireNonNull(kept).read(into, write.keptAt() + position - write.position());
      }
    }
    return file.read(into, position);
  }

  /** Makes the changes in their order, so that stopping midway is no worse than a kill. */
  void moveTo(FileChannel file, H2ChunkOrder order) throws IOException {
    for (Change change : changes) {
      if (change instanceof Write write) {
        order.write(
            slice(write, 0, H2ChunkOrder.SECTOR_BYTES),
            write.position(),
            () -> copyAllButFirstSector(write, file));
      } else if (change instanceof Truncation truncation) {
        file.truncate(truncation.size());
      }
    }
    file.force(true);
    discard();
    path.delete(); // A kill may have left one.
  }

  private void copyAllButFirstSector(Write write, FileChannel file) throws IOException {
    for (int done = H2ChunkOrder.SECTOR_BYTES;
        done < write.length();
        done += H2FileChannel.SLICE_BYTES) {
      H2FileChannel.writeInSlices(
          file, slice(write, done, H2FileChannel.SLICE_BYTES), write.position() + done);
    }
  }

  private ByteBuffer slice(Write write, int start, int maxBytes) {
    var slice = ByteBuffer.allocate(Math.min(write.length() - start, maxBytes));
    DataUtils.readFully(requireNonNull(kept), write.keptAt() + start, slice);
    return slice;
  }

  void discard() throws IOException {
    changes.clear();
    if (kept != null) {
      kept.close();
      path.delete();
      kept = null;
    }
  }
}
