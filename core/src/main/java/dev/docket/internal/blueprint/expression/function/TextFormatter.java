package dev.docket.internal.blueprint.expression.function;

import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.expression.ValueLimits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The {@code format} and {@code strings.quote} of CEL's strings extension. No locale applies. */
final class TextFormatter {
  private static final Pattern CLAUSE =
      Pattern.compile("%(?:\\.([0-9]{1,9}))?(.?)", Pattern.DOTALL);
  private static final int DEFAULT_PLACES = 6;
  private static final String ESCAPED = "\u0007\b\f\n\r\t\u000b\\\"";
  private static final String ESCAPES = "abfnrtv\\\"";

  private TextFormatter() {}

  static String format(CallArguments in) {
    String template = in.textToParse(0);
    List<?> values = in.list(1);
    var text = new StringBuilder();
    Matcher clause = CLAUSE.matcher(template);
    for (int used = 0; clause.find(); ) {
      String part = "%";
      if (!clause.group().equals("%%")) {
        if (used == values.size()) {
          throw new ExpressionFailure("format() has more clauses than values");
        }
        part =
            format(
                clause,
                ValueLimits.normalizeNumber(ValueLimits.charge(values.get(used++), in.budget())));
      }
      in.budget().spend(part.length() / ValueLimits.CHARACTERS_PER_STEP);
      clause.appendReplacement(text, Matcher.quoteReplacement(part));
    }
    ValueLimits.chargeForText(clause.appendTail(text).length(), in.budget());
    return text.toString();
  }

  /** Every kind of clause takes an integer. */
  static void checkClauses(String template) {
    for (Matcher clause = CLAUSE.matcher(template); clause.find(); ) {
      if (!clause.group().equals("%%")) {
        var unused = format(clause, 0L);
      }
    }
  }

  static String quote(CallArguments in) {
    var quoted = new StringBuilder("\"");
    for (char character : in.text(0).toCharArray()) {
      int escape = ESCAPED.indexOf(character);
      quoted.append(escape < 0 ? String.valueOf(character) : "\\" + ESCAPES.charAt(escape));
    }
    ValueLimits.chargeForText(quoted.append('"').length(), in.budget());
    return quoted.toString();
  }

  private static String format(Matcher clause, @Nullable Object value) {
    int places = clause.group(1) == null ? DEFAULT_PLACES : Integer.parseInt(clause.group(1));
    if (places > NumberFunctions.MAX_PLACES) {
      throw new ExpressionFailure(
          "format() keeps at most " + NumberFunctions.MAX_PLACES + " places");
    }
    return switch (clause.group(2)) {
      case "s" -> plain(value);
      case "d" -> number(value).stripTrailingZeros().toPlainString();
      case "f" -> number(value).setScale(places, RoundingMode.HALF_EVEN).toPlainString();
      case "e" -> scientific(number(value), places);
      case "b" -> value instanceof Boolean truth ? (truth ? "1" : "0") : inRadix(value, 2);
      case "o" -> inRadix(value, 8);
      case "x" -> hexadecimal(value);
      case "X" -> hexadecimal(value).toUpperCase(Locale.ROOT);
      default ->
          throw new ExpressionFailure("a clause of format() ends in s, d, f, e, b, o, x or X");
    };
  }

  private static String plain(@Nullable Object value) {
    if (value instanceof BigDecimal number) {
      return ValueLimits.bounded(number).toPlainString();
    }
    if (value instanceof Duration duration) {
      return TimeFormats.write(duration);
    }
    if (value instanceof Struct struct) {
      return struct
          .instanceId()
          .orElseThrow(() -> new ExpressionFailure("format() cannot write a group of fields"));
    }
    if (value instanceof List<?> list) {
      return list.stream().map(TextFormatter::plain).collect(Collectors.joining(", ", "[", "]"));
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .sorted(Comparator.comparing(member -> plain(member.getKey())))
          .map(member -> plain(member.getKey()) + ": " + plain(member.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return String.valueOf(value);
  }

  private static String scientific(BigDecimal number, int places) {
    BigDecimal rounded = number.round(new MathContext(places + 1, RoundingMode.HALF_EVEN));
    return String.format(
        Locale.ROOT, "%." + places + "e", number.signum() == 0 ? (Object) 0.0 : rounded);
  }

  private static String hexadecimal(@Nullable Object value) {
    return value instanceof String text
        ? HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8))
        : inRadix(value, 16);
  }

  private static String inRadix(@Nullable Object value, int radix) {
    if (value instanceof Long whole) {
      return Long.toString(whole, radix);
    }
    throw new ExpressionFailure("format() needs an integer, not " + ParameterKind.describe(value));
  }

  private static BigDecimal number(@Nullable Object value) {
    if (value instanceof Number number) {
      return ValueComparison.decimal(number);
    }
    throw new ExpressionFailure("format() needs a number, not " + ParameterKind.describe(value));
  }
}
