package dev.docket.testing.projection;

import dev.docket.internal.json.Scalars;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/** Values that databases, drivers and locales tend to disagree about. */
final class SampleValues {
  private static final String LONG = "Prefix ".repeat(17);

  static final List<Object> TEXTS =
      List.of(
          "",
          " ",
          "a",
          "A",
          "a ",
          "ab",
          "B",
          "ß",
          "SS",
          "ss",
          "İ",
          "i",
          "I",
          "ı",
          "Σς",
          "é",
          "e\u0301",
          "Émile f",
          "ile emi",
          "Frank",
          "😀",
          "😀a",
          "\uFFFD",
          "\uE000",
          "\uD7FF",
          "%",
          "_",
          "a%",
          "a_",
          "\\",
          "'",
          "\"",
          "?",
          "{0}",
          "\u0001",
          "a\u0001",
          "a\u0001\u0001",
          "2026-03-01T00:00:00Z",
          LONG,
          LONG + "b",
          LONG + "Bz",
          LONG + "ba",
          LONG + "b😀",
          LONG + "b\uFFFD",
          LONG + "😀😀",
          "😀".repeat(900) + "a");

  static final List<String> WORD_PARTS =
      List.of("EMILE", "mil", "ÉMI", "prefix", "efi", "FRANK", "b", "😀😀", "6-03-01t00:00:00z");

  static final List<String> NAMES = List.of("a", "A", "b", "ß", "😀", "\uFFFD", "%", "'");

  private static final String NINES = "9".repeat(38);

  private static final Map<String, List<Object>> BY_FIELD =
      Map.of(
          "kind", List.of("Bolt", "axle", "Cog"),
          "amount", List.of(0L, 1L, 2L, -7L, Scalars.MAX_SAFE_INTEGER, -Scalars.MAX_SAFE_INTEGER),
          "price", decimals(2, "0", "0.01", "1", "1.01", "-3.33", "10", "99999999999999999999.99"),
          "mass",
              decimals(
                  18, "0", "1e-18", "-1e-18", "0.1", NINES + ".999999999999999999", "-" + NINES),
          "active", List.of(true, false),
          "due",
              parsed(
                  LocalDate::parse,
                  "0001-01-01",
                  "1582-10-10",
                  "1969-12-31",
                  "2026-09-27",
                  "2026-09-28",
                  "2024-12-30",
                  "2027-01-03",
                  "9999-12-31"),
          "seen",
              parsed(
                  Instant::parse,
                  "0001-01-01T00:00:00Z",
                  "1969-12-31T23:59:59.999999Z",
                  "2011-12-30T10:00:00Z",
                  "2020-12-31T10:00:00Z",
                  "2020-06-30T10:59:59.999999Z",
                  "2026-09-26T14:15:00Z",
                  "2026-09-27T02:50:00.000001Z",
                  "9999-12-31T23:59:59.999999Z"));

  private SampleValues() {}

  static <T> T pick(Random random, List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  static Object composed(Object value) {
    return value instanceof String text ? Normalizer.normalize(text, Normalizer.Form.NFC) : value;
  }

  /** A value that the field could hold. */
  static Object stored(Random random, String field) {
    return switch (field) {
      case "login" -> pick(random, NAMES);
      case "id", "keeper", "region" -> pick(random, NAMES) + pick(random, List.of("", "1"));
      case "version", "held", "itemCount", "scaled" -> (long) random.nextInt(8);
      case "worth" -> stored(random, "price");
      default -> pick(random, BY_FIELD.getOrDefault(field, TEXTS));
    };
  }

  /** A value to test the field against, which may have more places than it. */
  static Object probe(Random random, String path) {
    Object value = stored(random, path.substring(path.lastIndexOf('.') + 1));
    return value instanceof BigDecimal && random.nextInt(3) == 0
        ? new BigDecimal(pick(random, List.of("1.005", "1.0", "1e1", "1e-30", "1e37")))
        : value;
  }

  private static List<Object> decimals(int scale, String... texts) {
    return parsed(text -> new BigDecimal(text).setScale(scale), texts);
  }

  private static List<Object> parsed(Function<String, Object> parser, String... texts) {
    return Stream.of(texts).map(parser).toList();
  }
}
