package dev.docket.querying;

import dev.docket.blueprint.Constraints;
import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.RowFilter.Relation;
import dev.docket.blueprint.Values;
import dev.docket.expression.LanguageVersion;
import dev.docket.query.Filter;
import dev.docket.query.InvalidQuery;
import dev.docket.query.Operator;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Reads a filter's values by the types of their fields. */
final class FilterChecker {
  private final Function<String, Path> fields;

  /**
   * Makes one for a projection.
   *
   * @param fields refuses a name that the caller may not use
   */
  FilterChecker(Function<String, Path> fields) {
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
    } catch (Values.Invalid invalid) {
      throw InvalidQuery.about(
          test.field(),
          "is tested with "
              + test.operator().wireName()
              + ", whose value "
              + invalid.getMessage()
              + ".");
    }
  }

  private static Criterion test(Path path, Operator operator, JsonNode value) {
    return switch (operator) {
      case EQ -> among(path, List.of(value));
      case NE -> new Criterion.Not(among(path, List.of(value)));
      case IN -> {
        if (!value.isArray()) {
          throw new Values.Invalid("must be a list");
        }
        yield among(path, value.valueStream().toList());
      }
      case IS_NULL ->
          (Boolean) Values.parse(FieldType.Plain.BOOLEAN, value)
              ? new Criterion.Absent(path)
              : new Criterion.Not(new Criterion.Absent(path));
      case LT -> related(path, Relation.LT, value);
      case LTE -> related(path, Relation.LTE, value);
      case GT -> related(path, Relation.GT, value);
      case GTE -> related(path, Relation.GTE, value);
      case CONTAINS -> related(text(path, operator), Relation.CONTAINS, value);
      case STARTS_WITH -> related(text(path, operator), Relation.STARTS_WITH, value);
    };
  }

  private static Criterion among(Path path, List<JsonNode> written) {
    List<Object> values = written.stream().map(value -> read(path, value)).toList();
    if (path.type() instanceof FieldType.Choice choice) {
      values =
          values.stream()
              .map(value -> Constraints.accept(choice, value, LanguageVersion.LATEST))
              .toList();
    }
    return new Criterion.Among(path, values);
  }

  private static Criterion related(Path path, Relation relation, JsonNode value) {
    return new Criterion.Related(path, relation, read(path, value));
  }

  private static Path text(Path path, Operator operator) {
    if (!path.attribute().isText()) {
      throw InvalidQuery.about(
          path.name(),
          "is of type "
              + path.type().typeName()
              + ", and "
              + operator.wireName()
              + " tests only text.");
    }
    return path;
  }

  private static Object read(Path path, JsonNode json) {
    Object value = Values.parseUnconstrained(path.type(), json);
    if (value instanceof String text && !Constraints.isStorable(text)) {
      throw new Values.Invalid("must not hold U+0000 or half a surrogate pair");
    }
    return value;
  }
}
