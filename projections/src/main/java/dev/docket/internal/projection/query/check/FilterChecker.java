package dev.docket.internal.projection.query.check;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.query.FilterOperands;
import dev.docket.internal.blueprint.query.GroupChecker;
import dev.docket.internal.projection.table.SearchText;
import dev.docket.internal.request.QueryRefusals;
import dev.docket.query.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Checks a query's filter and search, and reads each value as the type of its field.
 *
 * @param leaves checks each part that is not {@code and}, {@code or} or {@code not}
 */
record FilterChecker(AuthorizedProjection projection, Function<Filter, Criterion> leaves) {
  /**
   * Checks filters of rows.
   *
   * @param fields resolves the names that the filter may use
   * @param read takes each further projection that the filter reads
   */
  static FilterChecker ofRows(
      AuthorizedProjection projection,
      Function<String, FieldRoute> fields,
      List<AuthorizedProjection> read) {
    return new FilterChecker(
        projection,
        leaf -> {
          if (leaf instanceof Filter.Test test) {
            FieldRoute path = fields.apply(test.field());
            return new Criterion.FieldTest(
                path, test.operator(), FilterOperands.of(test, path.type()));
          }
          var any = (Filter.Any) leaf;
          MemberAccess access = projection.members(any.collection(), any.projection());
          AuthorizedProjection members = access.projection();
          read.add(members);
          return new Criterion.HasMember(
              access,
              access.restrict(
                  ofRows(members, members::exposedField, read).check(any.filter(), null)));
        });
  }

  /** Checks filters of groups, which have these columns. */
  static FilterChecker ofGroups(
      AuthorizedProjection projection, Map<String, OutputColumn> columns) {
    return new FilterChecker(
        projection,
        leaf -> {
          if (!(leaf instanceof Filter.Test test)) {
            throw QueryRefusals.invalid("any tests a row's members, and cannot test a group.");
          }
          OutputColumn column = GroupChecker.column(columns, test.field());
          return new Criterion.ColumnTest(
              column, test.operator(), FilterOperands.of(test, requireNonNull(column.group())));
        });
  }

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
    return leaves.apply(filter);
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
}
