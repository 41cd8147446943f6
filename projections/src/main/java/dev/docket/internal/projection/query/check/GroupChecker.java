package dev.docket.internal.projection.query.check;

import dev.docket.internal.projection.table.ColumnType;
import dev.docket.internal.support.NameRules;
import dev.docket.internal.support.QueryRefusals;
import dev.docket.query.Aggregate;
import dev.docket.query.Grouping;
import java.util.LinkedHashMap;
import java.util.Map;

/** Checks a query's {@code group} against the fields that its projection exposes. */
final class GroupChecker {
  private static final int MAX_NAME_LENGTH = 256;

  private GroupChecker() {}

  /** The columns that each group has, by name: those of {@code by}, and then the aggregates. */
  static Map<String, OutputColumn> check(AuthorizedProjection projection, Grouping group) {
    Map<String, OutputColumn> columns = new LinkedHashMap<>();
    group.by().forEach(name -> add(columns, OutputColumn.of(projection.exposedField(name))));
    group.aggregates().forEach(aggregate -> add(columns, check(projection, aggregate)));
    if (columns.isEmpty()) {
      throw QueryRefusals.invalid("group needs a field in by, or an aggregate.");
    }
    return columns;
  }

  private static void add(Map<String, OutputColumn> columns, OutputColumn column) {
    if (columns.put(column.name(), column) != null) {
      throw QueryRefusals.invalidField(column.name(), "names two columns of the group.");
    }
  }

  private static OutputColumn check(AuthorizedProjection projection, Aggregate aggregate) {
    Aggregate.Kind kind = aggregate.kind();
    if (!NameRules.isValid(aggregate.as(), MAX_NAME_LENGTH)) {
      throw QueryRefusals.invalid("An aggregate's name " + NameRules.rule(MAX_NAME_LENGTH) + ".");
    }
    if (aggregate.field() == null) {
      if (kind != Aggregate.Kind.COUNT) {
        throw QueryRefusals.invalidField(
            aggregate.as(), "needs a field to take the " + kind.wireName() + " of.");
      }
      return new OutputColumn(aggregate.as(), null, kind);
    }
    FieldRoute path = projection.exposedField(aggregate.field());
    ColumnType type = path.columns().columnType();
    boolean suits =
        switch (kind) {
          case COUNT -> true;
          case SUM, AVG -> type == ColumnType.INTEGER || type == ColumnType.DECIMAL;
          case MIN, MAX -> type != ColumnType.BOOLEAN;
        };
    if (!suits) {
      throw QueryRefusals.invalidField(
          path.name(),
          "is of type " + path.type().typeName() + ", which has no " + kind.wireName() + ".");
    }
    return new OutputColumn(aggregate.as(), path, kind);
  }
}
