package dev.docket.discovery;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.Nulls;
import dev.docket.blueprint.UniqueKey;
import dev.docket.value.AnyValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entity, with its fields facet by facet in the order written, the identity facet's first.
 *
 * @param title the field that names an instance
 * @param renamedFrom the full name that the program says it had before
 */
public record EntityEntry(
    String entity,
    String module,
    String label,
    @Nullable String title,
    @Nullable String renamedFrom,
    List<FacetEntry> facets,
    List<FieldEntry> fields,
    List<CollectionEntry> collections,
    List<UniqueKey> unique) {
  /** A facet, and the enum field that is its lifecycle. */
  public record FacetEntry(String name, @Nullable String lifecycle) {}

  /**
   * A value that each instance has, beside {@code id} and {@code version}.
   *
   * @param of a list's items
   * @param onDelete of a ref: {@code cascade} or {@code clear}
   * @param personal the refs that name whose personal value it is, with {@code id} for the instance
   *     itself
   */
  public record FieldEntry(
      String name,
      String label,
      @JsonUnwrapped TypeEntry shape,
      @Nullable TypeEntry of,
      @Nullable String hint,
      @Nullable String format,
      String facet,
      boolean required,
      boolean immutable,
      boolean computed,
      @Nullable String onDelete,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
          List<String> personal,
      @JsonProperty("default") @JsonInclude(JsonInclude.Include.NON_NULL)
          @Nullable AnyValue defaultValue,
      String token) {}

  /**
   * Related rows: the instances of {@code of} whose ref {@code by} names this one.
   *
   * @param filtered whether it has only those that meet a {@code where}, which {@code include}
   *     applies
   */
  public record CollectionEntry(
      String name, String label, String of, String by, boolean filtered) {}
}
