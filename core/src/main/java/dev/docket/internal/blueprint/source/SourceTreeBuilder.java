package dev.docket.internal.blueprint.source;

import dev.docket.internal.json.Json;
import dev.docket.source.Position;
import dev.docket.source.ProgramSource;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of building a tree that YAML and JSON share. It enforces the size limits over all files
 * of a program, keeps numbers exact, and reports duplicate keys.
 */
final class SourceTreeBuilder {
  static final int MAX_DEPTH = 64;

  /** Counted after aliases are expanded, and over all the files of a program. */
  static final int MAX_VALUES = 200_000;

  static final int MAX_NUMBER_DIGITS = 100;

  private final List<SourceError> errors;
  private int values;
  private long characters;

  SourceTreeBuilder(List<SourceError> errors) {
    this.errors = errors;
  }

  /** The position of the character at an index into a file's text. */
  static Position positionOf(String file, String text, int index) {
    List<String> lines = text.substring(0, index + 1).lines().toList();
    return lines.isEmpty()
        ? Position.startOf(file)
        : new Position(file, lines.size(), lines.get(lines.size() - 1).length());
  }

  static void checkDepth(Position position, int depth) {
    if (depth > MAX_DEPTH) {
      throw new UnreadableSourceException(
          position, "Values are nested more than " + MAX_DEPTH + " deep.");
    }
  }

  /** Counts a value against the limits on depth and number. */
  void countValue(Position position, int depth) {
    checkDepth(position, depth);
    if (++values > MAX_VALUES) {
      throw new UnreadableSourceException(
          position, "There are more than " + MAX_VALUES + " values, with aliases expanded.");
    }
  }

  boolean isOverLimit() {
    return values > MAX_VALUES || characters > ProgramSource.MAX_BYTES;
  }

  SourceNode text(Position position, String text) {
    countCharacters(position, text);
    return new SourceNode.Scalar(position, Json.NODES.stringNode(text));
  }

  /** Reads a decimal, or an integer that starts with {@code 0x} or {@code 0o}. */
  SourceNode number(Position position, String text) {
    BigDecimal number = text.length() > 4 * MAX_NUMBER_DIGITS ? null : parseNumber(text);
    if (number == null || !isWithinDigitLimit(number)) {
      String rule = "A number must be finite, with at most %s digits on each side of the point.";
      throw new UnreadableSourceException(position, rule.formatted(MAX_NUMBER_DIGITS));
    }
    // Parsed, so that it is the same kind of node as in any other JSON that Docket reads.
    return new SourceNode.Scalar(position, Json.parse(number.toPlainString()));
  }

  void put(Map<String, SourceNode.Entry> entries, SourceNode.Entry entry) {
    countCharacters(entry.position(), entry.key());
    SourceNode.Entry first = entries.putIfAbsent(entry.key(), entry);
    if (first != null) {
      reportDuplicate(first, entry);
    }
  }

  void reportDuplicate(SourceNode.Entry first, SourceNode.Entry second) {
    String message = "Duplicate key '" + first.key() + "': it is already at " + first.position();
    errors.add(new SourceError(second.position(), message + ".", false));
  }

  private void countCharacters(Position position, String text) {
    characters += text.length();
    if (characters > ProgramSource.MAX_BYTES) {
      throw new UnreadableSourceException(
          position,
          "There are more than " + ProgramSource.MAX_BYTES + " characters, with aliases expanded.");
    }
  }

  private static boolean isWithinDigitLimit(BigDecimal number) {
    return number.scale() <= MAX_NUMBER_DIGITS
        && (long) number.precision() - number.scale() <= MAX_NUMBER_DIGITS;
  }

  private static @Nullable BigDecimal parseNumber(String text) {
    try {
      if (text.startsWith("0x") || text.startsWith("0o")) {
        return new BigDecimal(new BigInteger(text.substring(2), text.charAt(1) == 'x' ? 16 : 8));
      }
      return new BigDecimal(text);
    } catch (NumberFormatException notFinite) {
      return null;
    }
  }
}
