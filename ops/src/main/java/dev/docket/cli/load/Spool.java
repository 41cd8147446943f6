package dev.docket.cli.load;

import dev.docket.cli.CommandFailure;
import dev.docket.json.Json;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import tools.jackson.databind.node.ObjectNode;

/**
 * The rows that were read, in a private temporary file. What is written is then what was checked,
 * even if the CSV file is saved meanwhile.
 */
final class Spool implements AutoCloseable {
  private final FileChannel file;
  private final long[] ends;
  private int size;

  /**
   * A row as a command.
   *
   * @param named whether the file gave the id
   */
  record Entry(int row, int line, String id, boolean named, ObjectNode payload) {}

  Spool(int capacity) {
    ends = new long[capacity + 1];
    try {
      file =
          FileChannel.open(
              Files.createTempFile("docket-load-", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException failure) {
      throw unusable(failure);
    }
  }

  int size() {
    return size;
  }

  /** Each id's index, plus one. */
  Digests places() {
    var places = new Digests(size);
    for (int index = 0; index < size; index++) {
      places.putIfAbsent(get(index).id(), index + 1);
    }
    return places;
  }

  long bytes(int index) {
    return ends[index + 1] - ends[index];
  }

  void add(Entry entry) {
    ByteBuffer bytes = ByteBuffer.wrap(Json.bytes(entry));
    try {
      while (bytes.hasRemaining()) {
        file.write(bytes);
      }
    } catch (IOException failure) {
      throw unusable(failure);
    }
    ends[size + 1] = ends[size] + bytes.limit();
    size++;
  }

  Entry get(int index) {
    ByteBuffer bytes = ByteBuffer.allocate((int) bytes(index));
    try {
      while (bytes.hasRemaining()) {
        if (file.read(bytes, ends[index] + bytes.position()) < 0) {
          throw new EOFException();
        }
      }
    } catch (IOException failure) {
      throw unusable(failure);
    }
    return Json.MAPPER.readValue(bytes.array(), Entry.class);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException failure) {
      throw unusable(failure);
    }
  }

  private static CommandFailure unusable(IOException failure) {
    return new CommandFailure("Cannot use a temporary file (" + failure + ").", failure);
  }
}
