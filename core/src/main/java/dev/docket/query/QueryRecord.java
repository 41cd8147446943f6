package dev.docket.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.internal.json.ExactJson;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * One page of an answer.
 *
 * @param position the place in the log that the answer is true of
 * @param rows flat, with a member for each of {@code fields}, null where the value is absent
 * @param total the rows, or groups, on all pages
 */
public record QueryRecord(
    String entity,
    String projection,
    String revision,
    long position,
    List<QueryField> fields,
    @ExactJson List<ObjectNode> rows,
    long total,
    Paging page) {

  /** The cursor for the page that follows, or null on the last. */
  public record Paging(@JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String next) {}
}
