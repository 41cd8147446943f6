package dev.docket.internal.discovery;

import dev.docket.query.QueryField;
import java.util.List;

/** The query parameters of a projection's list route. */
public final class ListParameters {
  /** Any other parameter names a field, and keeps the rows in which it has that value. */
  public static final List<String> FIXED =
      List.of("filter", "search", "sort", "limit", "after", "countUpTo");

  private ListParameters() {}

  /** The fields that are parameters too. No value equals a file. */
  public static List<QueryField> among(List<QueryField> fields) {
    return fields.stream()
        .filter(field -> !FIXED.contains(field.name()) && !field.type().equals("file"))
        .toList();
  }
}
