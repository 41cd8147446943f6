package dev.docket.internal.projection.query.check;

import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.RowFilter.Relation;
import dev.docket.internal.support.QueryRefusals;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Reads a filter's values by the types of their fields. */
final class FilterChecker {
  private final Function<String, FieldRoute> fields;

  /**
   * Makes one for a projection.
   *
   * @param fields refuses a name that the caller may not use
   */
  FilterChecker(Function<String, FieldRoute> fields) {
    this.fields = fields;
  }

  Criterion check(Filter filter) {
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
    try {
      return test(fields.apply(test.field()), test.operator(), test.value());
    } catch (FieldValues.InvalidValue invalid) {
      throw QueryRefusals.invalidField(
          test.field(),
          "is tested with "
              + test.operator().wireName()
              + ", whose value "
              + invalid.getMessage()
              + ".");
    }
  }

  private static Criterion test(FieldRoute path, Operator operator, JsonNode value) {
    return switch (operator) {
      case EQ -> in(path, List.of(value));
      case NE -> new Criterion.Not(in(path, List.of(value)));
      case IN -> {
        if (!value.isArray()) {
          throw new FieldValues.InvalidValue("must be a list");
        }
        yield in(path, value.valueStream().toList());
      }
      case IS_NULL ->
          (Boolean) FieldValues.parse(FieldType.Plain.BOOLEAN, value)
              ? new Criterion.Absent(path)
              : new Criterion.Not(new Criterion.Absent(path));
      case LT -> compare(path, Relation.LT, value);
      case LTE -> compare(path, Relation.LTE, value);
      case GT -> compare(path, Relation.GT, value);
      case GTE -> compare(path, Relation.GTE, value);
      case CONTAINS -> compare(text(path, operator), Relation.CONTAINS, value);
      case STARTS_WITH -> compare(text(path, operator), Relation.STARTS_WITH, value);
    };
  }

  private static Criterion in(FieldRoute path, List<JsonNode> written) {
    List<Object> values = written.stream().map(value -> read(path, value)).toList();
    if (path.type() instanceof FieldType.Choice choice) {
      values =
          values.stream()
              .map(value -> FieldConstraints.accept(choice, value, LanguageVersion.LATEST))
              .toList();
    }
    return new Criterion.In(path, values);
  }

  private static Criterion compare(FieldRoute path, Relation relation, JsonNode value) {
    return new Criterion.Compare(path, relation, read(path, value));
  }

  private static FieldRoute text(FieldRoute path, Operator operator) {
    if (!path.columns().isText()) {
      throw QueryRefusals.invalidField(
          path.name(),
          "is of type "
              + path.type().typeName()
              + ", and "
              + operator.wireName()
              + " tests only text.");
    }
    return path;
  }

  private static Object read(FieldRoute path, JsonNode json) {
    Object value = FieldValues.parseUnconstrained(path.type(), json);
    if (value instanceof String text && !FieldConstraints.isStorable(text)) {
      throw new FieldValues.InvalidValue("must not hold U+0000 or half a surrogate pair");
    }
    return value;
  }
}
