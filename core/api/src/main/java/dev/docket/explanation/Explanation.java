package dev.docket.explanation;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.decision.Stage;
import dev.docket.value.AnyValue;
import dev.docket.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a request came out as it did.
 *
 * @param summary for someone who has not read the program
 * @param checks in the order that they ran; if one failed it is the last
 * @param changes to stored fields, by committed units only
 */
public record Explanation(String summary, List<Check> checks, List<Change> changes) {

  /**
   * A check that ran.
   *
   * @param values what its sub-expressions were
   * @param command the index of the request's command that led to it
   * @param action that was running, which differs from that command's within a {@code then}
   */
  public record Check(
      Stage stage,
      String token,
      String expression,
      boolean passed,
      Values values,
      int command,
      String action,
      @Nullable String entity,
      @Nullable String id) {}

  /**
   * One field's change. An absent value is a JSON null, and what the viewer may not see is left
   * out. A delete changes the field {@code id}, and so does a create that sets no other.
   */
  public record Change(
      String entity,
      @Nullable String id,
      String field,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AnyValue before,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AnyValue after) {}
}
