package dev.docket.internal.blueprint.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.docket.internal.log.LogEntry;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which instances are members of a parent, and in what order: those of a collection with {@code
 * where} or {@code sort}, or those that a {@code min} or {@code max} ranges over. Decisions, caches
 * and indexes all order them by {@link #key}, so they cannot disagree.
 *
 * @param token of the collection or the field
 * @param entity the members' entity, which has all the fields named here
 * @param conditions hidden fields, each of which a member has a value for
 */
public record MemberOrder(
    String token,
    String entity,
    String by,
    List<String> conditions,
    List<Projection.Order> sort,
    Locale locale,
    boolean isCollection) {

  /** Sorts before every key. */
  public static final String START = "";

  /** Sorts after every key. */
  public static final String END = "\u00ff";

  private static final char PRESENT = 1;
  private static final char ABSENT = 2;
  private static final LoadingCache<Locale, Collation> COLLATIONS =
      Caffeine.newBuilder().maximumSize(16).build(Collation::new);

  /** The id of the instance that the row is a member of, if any. */
  public @Nullable String parentOf(@Nullable Row row) {
    if (row == null) {
      return null;
    }
    for (String condition : conditions) {
      if (row.get(row.entity().field(condition)) == null) {
        return null;
      }
    }
    return (String) row.get(row.entity().field(by));
  }

  /**
   * A member's place, with a character for each byte. Absent values come last in either direction,
   * and members that tie are oldest first, so no two have the same key.
   */
  public String key(Row member) {
    var key = new StringBuilder();
    for (Projection.Order order : sort) {
      Object value =
          order.field().equals("id")
              ? member.id()
              : member.get(member.entity().field(order.field()));
      key.append(value == null ? ABSENT : PRESENT);
      if (value != null) {
        encode(value).chars().forEach(c -> key.append((char) (order.descending() ? 0xff - c : c)));
      }
    }
    return key.append(encode(member.creationPosition())).toString();
  }

  /** The key of a member, or {@link #START} for none. */
  public String keyOrStart(@Nullable Row member) {
    return member == null ? START : key(member);
  }

  /** The first members after one, among some rows that refer to their parent. */
  public List<Row> select(List<Row> referring, @Nullable Row after, int limit) {
    NavigableMap<String, Row> members = new TreeMap<>();
    referring.stream()
        .filter(row -> parentOf(row) != null)
        .forEach(row -> members.put(key(row), row));
    return members.tailMap(keyOrStart(after), false).values().stream().limit(limit).toList();
  }

  /** The stored and computed fields that a member's place follows from. */
  public List<String> fields() {
    return Stream.of(Stream.of(by), conditions.stream(), sort.stream().map(Projection.Order::field))
        .flatMap(names -> names)
        .filter(name -> !name.equals("id"))
        .toList();
  }

  /** No encoding is the start of another, so what follows it cannot change the order. */
  private String encode(Object value) {
    if (value instanceof String text) {
      return COLLATIONS.get(locale).prefix(text).replace(Collation.TRUNCATED, END) + '\0';
    }
    byte[] bytes = whole(value).toByteArray();
    int length = bytes[0] < 0 ? -bytes.length : bytes.length;
    return (char) (0x80 + length) + new String(bytes, ISO_8859_1);
  }

  /** All of a decimal field's values have its scale. */
  private static BigInteger whole(Object value) {
    if (value instanceof BigDecimal number) {
      return number.unscaledValue();
    }
    if (value instanceof LocalDate date) {
      return BigInteger.valueOf(date.toEpochDay());
    }
    if (value instanceof Instant instant) {
      return BigInteger.valueOf(LogEntry.micros(instant));
    }
    return BigInteger.valueOf(value instanceof Boolean flag ? (flag ? 1 : 0) : (Long) value);
  }
}
