package dev.docket.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Presentation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a generic client needs to show one column of an answer.
 *
 * @param choices empty unless it is an enum
 * @param to the entity that a ref names
 * @param scale a decimal's places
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
    @Nullable Integer scale) {

  public static QueryField of(String name, FieldType type, Presentation presentation) {
    return new QueryField(
        name,
        presentation.label(),
        type.typeName(),
        presentation.hint(),
        presentation.format(),
        type instanceof FieldType.Choice choice ? choice.choices() : List.of(),
        type instanceof FieldType.Ref ref ? ref.to() : null,
        type instanceof FieldType.Decimal decimal ? decimal.scale() : null);
  }
}
