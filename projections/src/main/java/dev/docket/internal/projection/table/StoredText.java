package dev.docket.internal.projection.table;

import org.jooq.SQLDialect;

/**
 * Text as a table holds it, ordered by code point on either database. PostgreSQL's "C" collation
 * does that itself. H2 compares UTF-16 units, which puts emoji before U+E000 to U+FFFF, so there
 * the surrogates trade places with that range.
 */
public final class StoredText {
  private static final int FIRST_MOVED = Character.MIN_SURROGATE;
  private static final int MOVED = Character.MAX_VALUE + 1 - FIRST_MOVED;
  private static final int SURROGATES = Character.MAX_SURROGATE + 1 - FIRST_MOVED;

  private StoredText() {}

  public static String encode(String text, SQLDialect dialect) {
    return dialect == SQLDialect.H2 ? rotate(text, MOVED - SURROGATES) : text;
  }

  public static String decode(String stored, SQLDialect dialect) {
    return dialect == SQLDialect.H2 ? rotate(stored, SURROGATES) : stored;
  }

  private static String rotate(String text, int distance) {
    char[] units = null;
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (unit >= FIRST_MOVED) {
        units = units == null ? text.toCharArray() : units;
        units[i] = (char) (FIRST_MOVED + (unit - FIRST_MOVED + distance) % MOVED);
      }
    }
    return units == null ? text : new String(units);
  }
}
