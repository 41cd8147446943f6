package dev.docket.internal.blueprint.expression;

import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DECIMAL;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.INTEGER;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.NULL;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.STRING;
import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.expression.ValueType.ListType;
import dev.docket.internal.blueprint.expression.ValueType.MapType;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import dev.docket.internal.blueprint.expression.ValueType.StructType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rules for combining types: an integer widens to a decimal, an instance to its id, and null to
 * anything.
 *
 * @param uniqueKeys by entity, the fields of each of its unique keys
 */
public record TypeRules(
    Map<String, Map<String, ValueType>> structs, Map<String, List<List<String>>> uniqueKeys) {

  public Map<String, ValueType> fields(StructType struct) {
    return structs.getOrDefault(struct.name(), Map.of());
  }

  /** The type that holds the values of both, or null if they have nothing in common. */
  public @Nullable ValueType common(ValueType one, ValueType other) {
    if (one.equals(other)) {
      return one;
    }
    if (one instanceof ListType first && other instanceof ListType second) {
      return new ListType(requireNonNullElse(common(first.element(), second.element()), DYNAMIC));
    }
    if (one instanceof MapType first && other instanceof MapType second) {
      return new MapType(commonWithoutConversion(first.value(), second.value()));
    }
    if (widens(one, other)) {
      return other;
    }
    return widens(other, one) ? one : null;
  }

  /** The type of a list's elements. That of no elements is null's, which gives way to any other. */
  public ValueType common(List<? extends Expression> terms) {
    ValueType common = NULL;
    for (Expression term : terms) {
      common = requireNonNullElse(common(common, term.type()), DYNAMIC);
    }
    return common;
  }

  /** The type that holds both with no value converted, as the members of a payload must be. */
  public static ValueType commonWithoutConversion(ValueType one, ValueType other) {
    if (one == NULL || one.equals(other)) {
      return other;
    }
    return other == NULL ? one : DYNAMIC;
  }

  /** Whether values of the two could ever be equal. */
  public boolean comparable(ValueType one, ValueType other) {
    if (one instanceof ListType first && other instanceof ListType second) {
      return comparable(first.element(), second.element());
    }
    if (one instanceof MapType first && other instanceof MapType second) {
      return comparable(first.value(), second.value());
    }
    return common(one, other) != null;
  }

  /** Whether a value of the given type could be passed where the other is declared. */
  public boolean fits(ValueType given, ValueType declared) {
    if (given instanceof ListType items && declared instanceof ListType list) {
      return fits(items.element(), list.element());
    }
    if (declared instanceof StructType row
        && !isInstance(row)
        && given instanceof StructType other) {
      return !isInstance(other)
          && fields(row).entrySet().stream()
              .allMatch(
                  member ->
                      fits(fields(other).getOrDefault(member.getKey(), NULL), member.getValue()));
    }
    return given == DYNAMIC
        || given.equals(declared)
        || widens(given, declared)
        || (given instanceof MapType && declared instanceof StructType row && !isInstance(row));
  }

  /** Makes a value of a narrower type one of this type. */
  public static @Nullable Object widen(ValueType type, @Nullable Object value) {
    if (type == DECIMAL && value instanceof Long whole) {
      return BigDecimal.valueOf(whole);
    }
    if (type == STRING && value instanceof Struct instance) {
      return instance.instanceId().orElse(null);
    }
    if (type instanceof ListType list
        && value instanceof List<?> elements
        && !(list.element() instanceof StructType)) {
      return elements.stream().map(element -> widen(list.element(), element)).toList();
    }
    return value;
  }

  /** The type of what comes out of a list or a map whose elements have this type. */
  public static ValueType extracted(ValueType element) {
    return element == NULL ? DYNAMIC : element;
  }

  /** How many lists and maps deep its values are. */
  public static int depth(ValueType type) {
    if (type instanceof ListType list) {
      return 1 + depth(list.element());
    }
    return type instanceof MapType map ? 1 + depth(map.value()) : 0;
  }

  /** The type in the words that a program uses for it. */
  public String describe(ValueType type) {
    if (type instanceof ListType list) {
      return isOpen(list.element()) ? "list" : "list of " + describe(list.element());
    }
    if (type instanceof MapType map) {
      return isOpen(map.value()) ? "map" : "map of " + describe(map.value());
    }
    if (type.equals(FileValue.TYPE)) {
      return "file";
    }
    if (type instanceof StructType struct) {
      return isInstance(struct) ? struct.name() : "group of fields";
    }
    return type == DYNAMIC ? "any value" : ((Scalar) type).name().toLowerCase(Locale.ROOT);
  }

  private static boolean isOpen(ValueType element) {
    return element == NULL || element == DYNAMIC;
  }

  private boolean widens(ValueType from, ValueType to) {
    return from == NULL
        || to == DYNAMIC
        || (from == INTEGER && to == DECIMAL)
        || (to == STRING && from instanceof StructType struct && isInstance(struct));
  }

  public boolean isInstance(StructType struct) {
    return !struct.name().contains(":") && fields(struct).containsKey("id");
  }
}
