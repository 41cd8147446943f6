package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNull;

import dev.docket.error.RefusedException;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.LinkDiagnostics;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.Report;
import dev.docket.internal.blueprint.query.FilterOperands;
import dev.docket.internal.blueprint.query.GroupChecker;
import dev.docket.internal.blueprint.query.GroupColumn;
import dev.docket.internal.blueprint.symbol.FieldPathResolver;
import dev.docket.internal.request.QueryRefusals;
import dev.docket.query.Filter;
import dev.docket.source.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a projection that declares {@code group}, so that no query of it fails for its sake. */
record ReportChecks(LinkDiagnostics diagnostics, FieldPathResolver paths, Declaration declared) {
  void run(Report report) {
    Position at = requireNonNull(declared.node("group")).position();
    for (String key : List.of("fields", "search")) {
      if (declared.has(key)) {
        diagnostics.warn(
            requireNonNull(declared.node(key)).position(),
            declared.token(),
            "'" + key + "' has no effect beside 'group', which shows only its own columns.");
      }
    }
    Map<String, FieldType> types = new HashMap<>();
    for (String path : report.paths()) {
      FieldType type = paths.typeAt(new SourceString(path, at));
      if (type == null) {
        return;
      }
      types.put(path, type);
    }
    try {
      check(report, path -> requireNonNull(types.get(path)));
    } catch (RefusedException refused) {
      declared.error(at, refused.problem().message());
    }
  }

  private void check(Report report, Function<String, FieldType> typeOf) {
    Map<String, GroupColumn> columns = GroupChecker.check(report.group(), typeOf);
    for (SourceString key : declared.strings("sort")) {
      declared.checkKnown(
          key.withText(Projection.Order.parse(key.text()).field()), "column", columns.keySet());
    }
    columns.values().stream()
        .flatMap(column -> tests(column.filter()))
        .forEach(test -> FilterOperands.of(test, typeOf.apply(test.field())));
    tests(report.group().having())
        .forEach(test -> FilterOperands.of(test, GroupChecker.column(columns, test.field())));
  }

  private static Stream<Filter.Test> tests(@Nullable Filter filter) {
    return Report.leaves(filter)
        .map(
            leaf -> {
              if (leaf instanceof Filter.Test test) {
                return test;
              }
              throw QueryRefusals.invalid(
                  "A projection's group cannot use any. Test a count of the collection instead.");
            });
  }
}
