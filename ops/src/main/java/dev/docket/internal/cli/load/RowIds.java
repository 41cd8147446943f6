package dev.docket.internal.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Gives rows their ids, and finds rows of the file that share an id or a unique value. */
final class RowIds {
  private final String entity;
  private final String batch;
  private final Predicate<String> isUsed;
  private final DigestMap contents;
  private final DigestMap ids;
  private final Map<UniqueKey, DigestMap> uniqueKeys = new LinkedHashMap<>();
  private @Nullable Boolean loadedLiterally;
  private @Nullable Boolean namedLiterally;

  /** A row holds the id or the unique values of an earlier one. */
  record Collision(List<String> fields, int earlierRow) {}

  /** {@code entity} is the name that goes into the ids. */
  RowIds(LoadTarget loadTarget, String entity, String batch, int rows, Predicate<String> isUsed) {
    this.isUsed = isUsed;
    this.entity = entity;
    this.batch = batch;
    contents = new DigestMap(rows);
    ids = new DigestMap(rows);
    loadTarget.entity().unique().forEach(key -> uniqueKeys.put(key, new DigestMap(rows)));
  }

  /**
   * Generates the id of the next row with these values. It is a version 8 UUID made from the values
   * and the number of equal rows before it. If this ever changes, loading a file again would
   * duplicate its rows.
   *
   * @param literal the values with {@code ="0042"} left as written. Stored ids may have been made
   *     from those, which is checked at the first row that has such a cell
   */
  String next(ObjectNode payload, ObjectNode literal) {
    if (loadedLiterally == null && !literal.equals(payload)) {
      loadedLiterally = isUsed.test(id(content(literal), 1));
    }
    String content = content(Boolean.TRUE.equals(loadedLiterally) ? literal : payload);
    return id(content, contents.count(content));
  }

  /** Returns the id of a row that gives one. It may be stored as the formula that the file has. */
  String named(String id, String literal) {
    if (namedLiterally == null && !literal.equals(id)) {
      namedLiterally = isUsed.test(literal);
    }
    return Boolean.TRUE.equals(namedLiterally) ? literal : id;
  }

  private String content(ObjectNode payload) {
    ObjectNode values = Json.object();
    payload.forEachEntry(
        (name, value) ->
            values.set(
                name,
                value.isString()
                    ? FieldValues.write(normalizeSpaces(value.stringValue()))
                    : value));
    return CanonicalJson.digest(Json.array().add(entity).add(batch).add(values));
  }

  /** An id from which the row cannot be guessed without the salt. */
  static String salted(String id, String salt) {
    return id(salt + id, 0);
  }

  private static String id(String content, int occurrence) {
    ByteBuffer digest = ByteBuffer.wrap(Sha256.of((content + "/" + occurrence).getBytes(UTF_8)));
    return new UUID(
            (digest.getLong() & ~0xF000L) | 0x8000L, (digest.getLong() >>> 2) | Long.MIN_VALUE)
        .toString();
  }

  Optional<Collision> claim(RowSpool.Entry entry) {
    int earlier = ids.putIfAbsent(entry.id(), entry.row());
    if (earlier > 0) {
      return Optional.of(new Collision(List.of(ColumnMatcher.ID), earlier));
    }
    for (var key : uniqueKeys.entrySet()) {
      List<String> fields = key.getKey().fields();
      if (fields.stream().allMatch(entry.payload()::hasNonNull)) {
        boolean folded = key.getKey().caseInsensitive();
        List<String> values =
            fields.stream()
                .map(field -> entry.payload().path(field).asString())
                .map(value -> folded ? CaseFolding.fold(value) : value)
                .toList();
        earlier = key.getValue().putIfAbsent(Json.text(values), entry.row());
        if (earlier > 0) {
          return Optional.of(new Collision(fields, earlier));
        }
      }
    }
    return Optional.empty();
  }

  /** Normalizes the white space that saving a file in another way can change. */
  private static String normalizeSpaces(String text) {
    return text.replace('\u00A0', ' ').replace('\r', '\n').strip();
  }
}
