package dev.docket.internal.projection.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.projection.engine.ReadModelVersion;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * The search index of an entity's table, which is a table of terms. A value's terms are the starts
 * of its words' suffixes, so the values that contain a word are among those with a term that starts
 * like it: one range of the primary key.
 */
public final class SearchTerms {
  /** The only term of a value that is too long to index. Every search has to read such a value. */
  public static final String UNINDEXED = "";

  private static final int MAX_INDEXED_LENGTH = 1_000;
  private static final int TERM_LENGTH = 12;

  /** In UTF-8: three Latin letters, two Cyrillic ones or one ideograph. */
  private static final int MIN_TERM_BYTES = 3;

  private SearchTerms() {}

  /** The table's name within a read model version. */
  public static String suffix(EntityTable table) {
    return table.suffix() + "_terms";
  }

  public static String createTable(
      EntityTable table, ReadModelVersion version, SQLDialect dialect) {
    return "create table %1$s (tenant %2$s, field %2$s, term %2$s, id %2$s, primary key (tenant, field, term, id))"
        .formatted(version.name(suffix(table)), ColumnType.TEXT.declaration(0, dialect));
  }

  /** The terms of a text or an integer. */
  public static Set<String> of(@Nullable Object value) {
    String text = Objects.toString(value, "");
    if (text.length() > MAX_INDEXED_LENGTH) {
      return Set.of(UNINDEXED);
    }
    Set<String> terms = new HashSet<>();
    for (String word : SearchText.words(text)) {
      for (int start = 0; start < word.length(); start = word.offsetByCodePoints(start, 1)) {
        terms.add(UnicodeText.truncate(word.substring(start), TERM_LENGTH));
      }
    }
    terms.removeIf(SearchTerms::isTooShort);
    return terms;
  }

  /** About how many terms a value has, without working them out. */
  public static int estimate(@Nullable Object value) {
    int length = Objects.toString(value, "").length();
    return length > MAX_INDEXED_LENGTH ? 1 : length;
  }

  /**
   * The two ends of a folded word. Each starts a term of every indexed value that contains the
   * word. A very short word has none.
   */
  public static Stream<String> prefixes(String word) {
    int excess = Math.max(0, word.codePointCount(0, word.length()) - TERM_LENGTH);
    return Stream.of(
            word.substring(word.offsetByCodePoints(0, excess)),
            UnicodeText.truncate(word, TERM_LENGTH))
        .filter(prefix -> !isTooShort(prefix));
  }

  /** No term with this prefix sorts after the result. */
  public static String lastWith(String prefix) {
    return prefix + Character.toString(Character.MAX_CODE_POINT).repeat(TERM_LENGTH);
  }

  private static boolean isTooShort(String term) {
    return term.getBytes(UTF_8).length < MIN_TERM_BYTES;
  }
}
