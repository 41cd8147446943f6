package dev.docket.internal.projection.search;

import dev.docket.internal.projection.table.SearchText;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value's terms stand for the starts of its words' suffixes. A term is a number with a digit for
 * each further character, which hashes the column's name and the text up to there. So the values
 * that contain a word are among those with a term in one range.
 */
public final class SearchTerms {
  /** The only term of a value that is too long to index. Every search has to read such a value. */
  static final long UNINDEXED = -1;

  private static final int MAX_INDEXED_LENGTH = 1_000;

  /** The first digit covers this much UTF-8: three Latin letters, two Cyrillic or one ideograph. */
  private static final int MIN_TERM_BYTES = 3;

  /** They leave the sign. Later characters tell fewer values apart. */
  private static final int[] DIGIT_BITS = {20, 8, 7, 6, 5, 4, 4, 3, 3, 3};

  /** The most Latin letters that a term covers. */
  private static final int TERM_LENGTH = MIN_TERM_BYTES + DIGIT_BITS.length - 1;

  /** The terms from one to another, both included. */
  public record Range(long first, long last) {}

  private SearchTerms() {}

  /** Hands over the terms of a text or an integer, some of them repeatedly. */
  static void of(String column, @Nullable Object value, LongConsumer terms) {
    String text = Objects.toString(value, "");
    if (text.length() > MAX_INDEXED_LENGTH) {
      terms.accept(UNINDEXED);
      return;
    }
    for (String word : SearchText.words(text)) {
      for (int start = 0; start < word.length(); start = word.offsetByCodePoints(start, 1)) {
        Range range = startingLike(column, word, start);
        if (range != null) {
          terms.accept(range.first());
        }
      }
    }
  }

  /** About how many terms a value has, without working them out. */
  static int estimate(@Nullable Object value) {
    int length = Objects.toString(value, "").length();
    return length > MAX_INDEXED_LENGTH ? 1 : length;
  }

  /** The two ends of a folded word, each of which narrows a search. A very short word has none. */
  public static Stream<String> prefixes(String word) {
    int excess = Math.max(0, word.codePointCount(0, word.length()) - TERM_LENGTH);
    return Stream.of(word.substring(word.offsetByCodePoints(0, excess)), word)
        .filter(prefix -> startingLike("", prefix, 0) != null);
  }

  /** Each indexed value that contains one of the {@link #prefixes} has a term in its range. */
  public static Range rangeOf(String column, String prefix) {
    return Objects.requireNonNull(startingLike(column, prefix, 0));
  }

  /** Null if too little of the word is left. */
  private static @Nullable Range startingLike(String column, String word, int start) {
    long hash = column.hashCode();
    long term = 0;
    int unusedBits = Long.SIZE - 1;
    int digits = 0;
    int bytes = 0;
    for (int next = start; next < word.length() && digits < DIGIT_BITS.length; ) {
      int point = word.codePointAt(next);
      next += Character.charCount(point);
      hash = mix(mix(hash) + point);
      bytes += point < 0x80 ? 1 : point < 0x800 ? 2 : 3;
      if (bytes >= MIN_TERM_BYTES) {
        int bits = DIGIT_BITS[digits++];
        unusedBits -= bits;
        term |= hash >>> (Long.SIZE - bits) << unusedBits;
      }
    }
    return digits == 0 ? null : new Range(term, term | ((1L << unusedBits) - 1));
  }

  /** Fibonacci hashing, with the high bits folded into the low ones. */
  static long mix(long value) {
    long product = value * 0x9E3779B97F4A7C15L;
    return product ^ (product >>> Integer.SIZE);
  }
}
