package dev.docket.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of an answer.
 *
 * @param position the place in the log that the answer is true of
 * @param rows flat, with a member for each of {@code fields}, null where the value is absent
 * @param total the rows, or groups, on all pages, or the request's {@code countUpTo} if that is
 *     less
 * @param advice what would make the query faster, if it was slow
 */
public record QueryRecord(
    String entity,
    String projection,
    String revision,
    long position,
    List<QueryField> fields,
    List<Values> rows,
    long total,
    Paging page,
    @Nullable String advice) {
  public QueryRecord withAdvice(String text) {
    return new QueryRecord(entity, projection, revision, position, fields, rows, total, page, text);
  }

  /** The cursor for the page that follows, or null on the last. */
  public record Paging(@JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String next) {}
}
