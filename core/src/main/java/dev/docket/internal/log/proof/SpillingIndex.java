package dev.docket.internal.log.proof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Sha256;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Records numbers under keys, for rules that compare each number with the previous one under its
 * key. A log has more keys than fit in memory, so they are partitioned by hash, spilled to
 * temporary files, and checked one partition at a time.
 */
final class SpillingIndex implements AutoCloseable {
  private static final int PARTS = 256;
  private static final int MARK_BYTES = 5 * Long.BYTES;
  private static final int MAX_HELD_BYTES = 200 * MARK_BYTES;

  private final List<ByteArrayOutputStream> held = new ArrayList<>();
  private final Map<Integer, Path> spilled = new HashMap<>();

  record Entry(long value, long position, long line) {}

  private record Ends(Entry first, Entry last) {}

  SpillingIndex() {
    for (int part = 0; part < PARTS; part++) {
      held.add(new ByteArrayOutputStream());
    }
  }

  void add(String key, Entry mark) {
    byte[] digest = Sha256.of(key.getBytes(UTF_8));
    int part = Byte.toUnsignedInt(digest[digest.length - 1]);
    ByteBuffer bytes = ByteBuffer.allocate(MARK_BYTES).put(digest, 0, 2 * Long.BYTES);
    bytes.putLong(mark.value()).putLong(mark.position()).putLong(mark.line());
    held.get(part).writeBytes(bytes.array());
    if (held.get(part).size() >= MAX_HELD_BYTES) {
      spill(part);
    }
  }

  /**
   * The earliest entry for which {@code follows} is false. The predicate is given the previous
   * entry under the same key, if there is one.
   */
  Optional<Entry> firstViolation(BiPredicate<Optional<Entry>, Entry> follows) {
    return earliest(
        part -> {
          Map<UUID, Entry> last = new HashMap<>();
          return find(
              part, (key, mark) -> !follows.test(Optional.ofNullable(last.put(key, mark)), mark))
              .stream();
        });
  }

  /** The earliest entry that is first under its key, and does not match the last under that key. */
  Optional<Entry> firstMismatchOfEnds(BiPredicate<Entry, Entry> match) {
    return earliest(
        part -> {
          Map<UUID, Ends> ends = new HashMap<>();
          var unused =
              find(
                  part,
                  (key, mark) -> {
                    ends.merge(
                        key, new Ends(mark, mark), (known, next) -> new Ends(known.first(), mark));
                    return false;
                  });
          return ends.values().stream()
              .filter(both -> !match.test(both.first(), both.last()))
              .map(Ends::first);
        });
  }

  private static Optional<Entry> earliest(Function<Integer, Stream<Entry>> inPart) {
    return IntStream.range(0, PARTS)
        .boxed()
        .flatMap(inPart)
        .min(Comparator.comparingLong(Entry::position));
  }

  /** Reads a partition in order, up to the first entry that passes the test. */
  private Optional<Entry> find(int part, BiPredicate<UUID, Entry> test) {
    try (InputStream marks = open(part)) {
      byte[] bytes = new byte[MARK_BYTES];
      while (marks.readNBytes(bytes, 0, MARK_BYTES) == MARK_BYTES) {
        ByteBuffer fields = ByteBuffer.wrap(bytes);
        var key = new UUID(fields.getLong(), fields.getLong());
        var mark = new Entry(fields.getLong(), fields.getLong(), fields.getLong());
        if (test.test(key, mark)) {
          return Optional.of(mark);
        }
      }
      return Optional.empty();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private InputStream open(int part) throws IOException {
    var recent = new ByteArrayInputStream(held.get(part).toByteArray());
    Path file = spilled.get(part);
    return file == null
        ? recent
        : new SequenceInputStream(new BufferedInputStream(Files.newInputStream(file)), recent);
  }

  private void spill(int part) {
    try {
      Path file = spilled.get(part);
      if (file == null) {
        file = Files.createTempFile("docket-verify-", null);
        spilled.put(part, file);
      }
      Files.write(file, held.get(part).toByteArray(), StandardOpenOption.APPEND);
      held.get(part).reset();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void close() {
    spilled.values().forEach(file -> file.toFile().delete());
  }
}
