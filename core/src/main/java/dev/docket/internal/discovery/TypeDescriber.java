package dev.docket.internal.discovery;

import dev.docket.discovery.TypeEntry;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Presentation;
import dev.docket.query.QueryField;
import dev.docket.value.AnyValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes field types for clients. */
public final class TypeDescriber {
  private TypeDescriber() {}

  static TypeEntry describe(FieldType type) {
    FieldType.Text text = type instanceof FieldType.Text limits ? limits : null;
    Object min = null;
    Object max = null;
    if (type instanceof FieldType.Whole whole) {
      min = whole.min();
      max = whole.max();
    } else if (type instanceof FieldType.Decimal decimal) {
      min = decimal.min();
      max = decimal.max();
    }
    return new TypeEntry(
        type.typeName(),
        text == null ? null : text.minLength(),
        text == null ? null : text.maxLength(),
        text == null || text.pattern() == null ? null : text.pattern().pattern(),
        type instanceof FieldType.Decimal decimal ? decimal.scale() : null,
        published(min),
        published(max),
        type instanceof FieldType.Choice choice ? choice.choices() : List.of(),
        type instanceof FieldType.Ref ref ? ref.to() : null,
        type instanceof FieldType.ListOf list ? list.maxItems() : null,
        type instanceof FieldType.File file ? file.mediaTypes() : List.of(),
        type instanceof FieldType.File file ? Long.valueOf(file.maxBytes()) : null);
  }

  /** Describes a column of a projection or of a query's answer. */
  public static QueryField column(String name, FieldType type, Presentation presentation) {
    return new QueryField(
        name,
        presentation.label(),
        type.typeName(),
        presentation.hint(),
        presentation.format(),
        type.itemOrSelf() instanceof FieldType.Choice choice ? choice.choices() : List.of(),
        type instanceof FieldType.Ref ref ? ref.to() : null,
        type.itemOrSelf() instanceof FieldType.Decimal decimal ? decimal.scale() : null,
        type instanceof FieldType.ListOf list ? list.item().typeName() : null);
  }

  static @Nullable AnyValue published(@Nullable Object value) {
    return value == null ? null : AnyValue.of(FieldValues.write(value));
  }
}
