package dev.docket.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a generic client needs to show one column of an answer.
 *
 * @param choices empty unless it is an enum
 * @param to the entity that a ref names
 * @param scale a decimal's places
 * @param of the type of a list's items, which {@code choices} and {@code scale} then describe
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record QueryField(
    String name,
    String label,
    String type,
    @Nullable String hint,
    @Nullable String format,
    List<String> choices,
    @Nullable String to,
    @Nullable Integer scale,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String of) {
  /** For any type but a list. */
  public QueryField(
      String name,
      String label,
      String type,
      @Nullable String hint,
      @Nullable String format,
      List<String> choices,
      @Nullable String to,
      @Nullable Integer scale) {
    this(name, label, type, hint, format, choices, to, scale, null);
  }

  /** The type of the value that a filter tests it with. */
  public String operandType() {
    return of == null ? type : of;
  }
}
