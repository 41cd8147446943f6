package dev.docket.internal.projection.query.check;

import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.projection.table.SearchText;
import dev.docket.internal.support.QueryRefusals;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Checks a query's filter and search, and reads each value as the type of its field. */
record FilterChecker(AuthorizedProjection projection) {

  Criterion check(@Nullable Filter filter, @Nullable String search) {
    List<Criterion> parts = new ArrayList<>();
    if (filter != null) {
      parts.add(check(filter));
    }
    if (search != null && !UnicodeText.isBlank(search)) {
      parts.add(search(search));
    }
    return new Criterion.All(parts);
  }

  private Criterion check(Filter filter) {
    if (filter instanceof Filter.And and) {
      return new Criterion.All(and.parts().stream().map(this::check).toList());
    }
    if (filter instanceof Filter.Or or) {
      return new Criterion.Any(or.parts().stream().map(this::check).toList());
    }
    if (filter instanceof Filter.Not not) {
      return new Criterion.Not(check(not.inner()));
    }
    var test = (Filter.Test) filter;
    FieldRoute path = projection.exposedField(test.field());
    try {
      return new Criterion.FieldTest(
          path, test.operator(), operands(path, test.operator(), test.value()));
    } catch (FieldValues.InvalidValue invalid) {
      throw QueryRefusals.invalidField(
          test.field(),
          "is tested with %s, whose value %s."
              .formatted(test.operator().wireName(), invalid.getMessage()));
    }
  }

  /** Says for each operator which fields and values it takes. */
  private static List<Object> operands(FieldRoute path, Operator operator, JsonNode value) {
    return switch (operator) {
      case EQ, NE -> List.of(readExact(path, value));
      case IN -> items(value).map(item -> readExact(path, item)).toList();
      case LT, LTE, GT, GTE -> List.of(read(path, value));
      case CONTAINS, STARTS_WITH -> List.of(read(requireText(path, operator), value));
      case IS_NULL -> List.of(FieldValues.parse(FieldType.Plain.BOOLEAN, value));
    };
  }

  private Criterion search(String text) {
    Projection declaration = projection.declaration();
    if (declaration.search().isEmpty()) {
      throw QueryRefusals.invalid(
          "The projection " + declaration.token() + " has no fields to search.");
    }
    if (!FieldConstraints.isStorable(text)) {
      throw QueryRefusals.invalid("search must not hold U+0000 or half a surrogate pair.");
    }
    return new Criterion.Search(
        declaration.search().stream()
            .map(projection::route)
            // In the past, a field may have had a type that cannot be searched.
            .filter(path -> path.columns().isText() || path.type() instanceof FieldType.Whole)
            .toList(),
        SearchText.words(text));
  }

  private static Stream<JsonNode> items(JsonNode list) {
    if (!list.isArray()) {
      throw new FieldValues.InvalidValue("must be a list");
    }
    return list.valueStream();
  }

  private static FieldRoute requireText(FieldRoute path, Operator operator) {
    if (!path.columns().isText()) {
      throw QueryRefusals.invalidField(
          path.name(),
          "is of type %s, and %s tests only text."
              .formatted(path.type().typeName(), operator.wireName()));
    }
    return path;
  }

  /** A value that is tested for equality with an enum must be one of its choices. */
  private static Object readExact(FieldRoute path, JsonNode json) {
    Object value = read(path, json);
    return path.type() instanceof FieldType.Choice choice
        ? FieldConstraints.accept(choice, value, LanguageVersion.LATEST)
        : value;
  }

  private static Object read(FieldRoute path, JsonNode json) {
    Object value = path.type().parseUnconstrained(json);
    if (value instanceof String text && !FieldConstraints.isStorable(text)) {
      throw new FieldValues.InvalidValue("must not hold U+0000 or half a surrogate pair");
    }
    return value;
  }
}
