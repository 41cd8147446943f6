package dev.docket.internal.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.web.http.TemporaryFiles;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The rows that were read, in a private temporary file. What is written is then what was checked,
 * even if the CSV file is saved meanwhile.
 */
final class RowSpool implements AutoCloseable {
  private final FileChannel file;
  private final long[] ends;
  private int size;
  private @Nullable String salt;
  private BitSet unsalted = new BitSet();

  /**
   * A row as a command.
   *
   * @param named whether the file gave the id
   * @param payload has null for a value that must be cleared once the default has filled it
   * @param unloaded by heading, the cells that no input takes and that creating would not restore
   */
  record Entry(
      int row, int line, String id, boolean named, ObjectNode payload, ObjectNode unloaded) {
    List<String> cleared() {
      return payload.propertyNames().stream().filter(name -> payload.path(name).isNull()).toList();
    }
  }

  RowSpool(int capacity) {
    ends = new long[capacity + 1];
    try {
      file = TemporaryFiles.open();
    } catch (IOException failure) {
      throw unusable(failure);
    }
  }

  int size() {
    return size;
  }

  /** From now on, a row that gives no id has a salted one, unless it is among the exceptions. */
  void saltIds(String salt, BitSet exceptions) {
    this.salt = salt;
    unsalted = exceptions;
  }

  /** Maps each id to its row's index plus one. */
  DigestMap indexById() {
    var indexById = new DigestMap(size);
    for (int index = 0; index < size; index++) {
      indexById.putIfAbsent(get(index).id(), index + 1);
    }
    return indexById;
  }

  /**
   * Identifies the rows regardless of their order: a digest of their ids, a colon, and a digest of
   * their cells. If any input is personal, it leaves out those and the cells that are not loaded.
   */
  String fingerprint(List<String> personal) {
    BigInteger ids = BigInteger.ZERO;
    BigInteger cells = BigInteger.ZERO;
    for (int index = 0; index < size; index++) {
      Entry entry = get(index);
      // An id that the file did not give is a digest of the values already.
      ArrayNode row =
          Json.array().add(entry.id()).add(personal.isEmpty() ? entry.unloaded() : Json.object());
      ids = ids.xor(new BigInteger(1, Sha256.of(entry.id().getBytes(UTF_8))));
      cells =
          cells.xor(
              new BigInteger(
                  CanonicalJson.digest(
                      entry.named() ? row.add(entry.payload().without(personal)) : row),
                  16));
    }
    return ids.toString(16) + ":" + cells.toString(16);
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
    Entry entry = Json.MAPPER.readValue(bytes.array(), Entry.class);
    return salt == null || entry.named() || unsalted.get(index)
        ? entry
        : new Entry(
            entry.row(),
            entry.line(),
            RowIds.salted(entry.id(), salt),
            false,
            entry.payload(),
            entry.unloaded());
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
