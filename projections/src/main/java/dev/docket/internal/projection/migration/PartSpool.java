package dev.docket.internal.projection.migration;

import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/** Holds a migration's parts in a temporary file, until the checks allow them into the log. */
final class PartSpool implements AutoCloseable {
  private final SeekableByteChannel file;
  private int size;

  /** The values of some of one tenant's instances. */
  record Part(String tenant, MigratedValues values) {}

  PartSpool() {
    try {
      file =
          Files.newByteChannel(
              Files.createTempFile("docket-migration", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  void add(Part part) {
    Json.MAPPER.writeValue(Channels.newOutputStream(file), part);
    size++;
  }

  /** Hands over the parts in the order in which they were added. */
  void forEach(Consumer<Part> action, ProgressListener progress) {
    try {
      var parts =
          Json.MAPPER
              .readerFor(Part.class)
              .<Part>readValues(Channels.newInputStream(file.position(0)));
      for (int done = 0; done < size; done++) {
        progress.reached(done, size);
        action.accept(parts.nextValue());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
