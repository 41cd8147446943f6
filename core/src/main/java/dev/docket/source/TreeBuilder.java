package dev.docket.source;

import dev.docket.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of building a tree that YAML and JSON share. It enforces the size limits over all files
 * of a program, keeps numbers exact, and reports duplicate keys.
 */
final class TreeBuilder {
  static final int MAX_DEPTH = 64;

  /** Counted after aliases are expanded, and over all the files of a program. */
  static final int MAX_VALUES = 200_000;

  static final int MAX_NUMBER_DIGITS = 100;

  private final List<SourceFault> faults;
  private int values;
  private long characters;

  TreeBuilder(List<SourceFault> faults) {
    this.faults = faults;
  }

  static void checkDepth(Position position, int depth) {
    if (depth > MAX_DEPTH) {
      throw new Unreadable(position, "Values are nested more than " + MAX_DEPTH + " deep.");
    }
  }

  /** Counts a value against the limits on depth and number. */
  void enter(Position position, int depth) {
    checkDepth(position, depth);
    if (++values > MAX_VALUES) {
      throw new Unreadable(
          position, "There are more than " + MAX_VALUES + " values, with aliases expanded.");
    }
  }

  boolean isSpent() {
    return values > MAX_VALUES || characters > ProgramSource.MAX_BYTES;
  }

  Node text(Position position, String text) {
    count(position, text);
    return new Node.Scalar(position, Json.NODES.stringNode(text));
  }

  /** Reads a decimal, or an integer that starts with {@code 0x} or {@code 0o}. */
  Node number(Position position, String text) {
    BigDecimal number = text.length() > 4 * MAX_NUMBER_DIGITS ? null : parseNumber(text);
    if (number == null || !isModest(number)) {
      throw new Unreadable(
          position,
          "A number must be finite, with at most "
              + MAX_NUMBER_DIGITS
              + " digits on each side of the point.");
    }
    // Parsed, so that it is the same kind of node as in any other JSON that Docket reads.
    return new Node.Scalar(position, Json.parse(number.toPlainString()));
  }

  void put(Map<String, Node.Entry> entries, Node.Entry entry) {
    count(entry.position(), entry.key());
    Node.Entry first = entries.putIfAbsent(entry.key(), entry);
    if (first != null) {
      duplicate(first, entry);
    }
  }

  void duplicate(Node.Entry first, Node.Entry second) {
    String message = "Duplicate key '" + first.key() + "': it is already at " + first.position();
    faults.add(new SourceFault(second.position(), message + ".", false));
  }

  private void count(Position position, String text) {
    characters += text.length();
    if (characters > ProgramSource.MAX_BYTES) {
      throw new Unreadable(
          position,
          "There are more than " + ProgramSource.MAX_BYTES + " characters, with aliases expanded.");
    }
  }

  private static boolean isModest(BigDecimal number) {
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
