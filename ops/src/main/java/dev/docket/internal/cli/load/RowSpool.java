package dev.docket.internal.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.support.TemporaryFiles;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The rows that were read, in a private temporary file. What is written is then what was checked,
 * even if a source changes meanwhile.
 */
final class RowSpool implements AutoCloseable {
  private final FileChannel file;
  private final long[] ends;
  private int size;
  private final List<SpooledTable> tables = new ArrayList<>();

  /** The tables that have rows, by their first row's index. */
  private final NavigableMap<Integer, SpooledTable> byStart = new TreeMap<>();

  private final IdentityHashMap<SpooledTable, String> salts = new IdentityHashMap<>();
  private final BitSet salted = new BitSet();

  /**
   * A row as a command.
   *
   * @param named whether the source gave the id
   * @param payload has null for a value that must be cleared once the default has filled it
   * @param unloaded by heading, the cells that no input takes and that creating would not restore
   */
  record Entry(
      int row, int line, String id, boolean named, ObjectNode payload, ObjectNode unloaded) {}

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

  int capacity() {
    return ends.length - 1;
  }

  /** Makes a table of the rows that were added since the last one. */
  void endTable(LoadSource source, int component) {
    int start = tables.isEmpty() ? 0 : tables.get(tables.size() - 1).end();
    var table = new SpooledTable(source, component, start, size);
    tables.add(table);
    if (table.size() > 0) {
      byStart.put(start, table);
    }
  }

  List<SpooledTable> tables() {
    return tables;
  }

  SpooledTable table(int index) {
    return requireNonNull(byStart.floorEntry(index)).getValue();
  }

  /** Cuts rows wherever the next one is of another component. */
  List<int[]> byComponent(int[] rows) {
    List<int[]> parts = new ArrayList<>();
    for (int start = 0, end = 1; end <= rows.length; end++) {
      if (end == rows.length || table(rows[end]).component() != table(rows[start]).component()) {
        parts.add(Arrays.copyOfRange(rows, start, end));
        start = end;
      }
    }
    return parts;
  }

  /** From now on, a row that gives no id has a salted one, unless it is among the exceptions. */
  void saltIds(SpooledTable table, String salt, BitSet exceptions) {
    salts.put(table, salt);
    salted.set(table.start(), table.end());
    salted.andNot(exceptions);
  }

  /** Maps each of the table's ids to its row's index plus one. */
  DigestMap indexById(SpooledTable table) {
    var indexById = new DigestMap(table.size());
    table.rows().forEach(index -> indexById.putIfAbsent(get(index).id(), index + 1));
    return indexById;
  }

  /** The fingerprint of each component, whose tables share their requests. */
  List<String> fingerprints() {
    return tables.stream()
        .collect(groupingBy(SpooledTable::component, TreeMap::new, toList()))
        .values()
        .stream()
        .map(this::fingerprint)
        .toList();
  }

  /**
   * Identifies the rows regardless of their order: a digest of their ids, a colon, and a digest of
   * their cells. If any input is personal, it leaves out those and the cells that are not loaded.
   */
  private String fingerprint(List<SpooledTable> component) {
    BigInteger ids = BigInteger.ZERO;
    BigInteger cells = BigInteger.ZERO;
    for (SpooledTable table : component) {
      List<String> personal = table.target().personalInputs();
      // Equal ids in two tables would cancel each other out.
      String prefix = component.size() == 1 ? "" : table.target().name() + "/";
      for (int index = table.start(); index < table.end(); index++) {
        Entry entry = get(index);
        String id = prefix + entry.id();
        // An id that the source did not give is a digest of the values already.
        ArrayNode row =
            Json.array().add(id).add(personal.isEmpty() ? entry.unloaded() : Json.object());
        ids = ids.xor(new BigInteger(1, Sha256.of(id.getBytes(UTF_8))));
        cells =
            cells.xor(
                new BigInteger(
                    CanonicalJson.digest(
                        entry.named() ? row.add(entry.payload().without(personal)) : row),
                    16));
      }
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
    return entry.named() || !salted.get(index)
        ? entry
        : new Entry(
            entry.row(),
            entry.line(),
            RowIds.salted(entry.id(), requireNonNull(salts.get(table(index)))),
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
