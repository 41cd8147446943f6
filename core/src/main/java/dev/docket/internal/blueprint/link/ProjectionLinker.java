package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNullElse;

import dev.docket.error.RefusedException;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.Report;
import dev.docket.internal.blueprint.symbol.FieldPathResolver;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.json.Json;
import dev.docket.query.Grouping;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Links one entity's projections. */
record ProjectionLinker(LinkContext context, EntitySymbol entity) {
  Map<String, Projection> link() {
    Map<String, Projection> projections = new LinkedHashMap<>();
    ExpressionScope scope = ExpressionScope.request("A projection's 'where'", entity);
    for (Declaration declared : entity.declared().children("projections")) {
      projections.put(declared.name(), projection(declared, scope));
    }
    return Collections.unmodifiableMap(projections);
  }

  /** A schedule links as a projection that has only a {@code where}. */
  Projection projection(Declaration declared, ExpressionScope scope) {
    var target = AssignmentTarget.ofKey("where", FieldType.Plain.BOOLEAN);
    LocatedExpression where =
        context.expressions().compile(declared.node("where"), declared.token(), scope, target);
    var paths = new FieldPathResolver(context.symbols(), entity, declared);
    Report report = report(declared);
    return new Projection(
        declared.name(),
        declared.token(),
        declared.label(),
        context.symbols().rolesOf(declared),
        where == null ? null : where.expression(),
        where == null ? null : new RowFilterTranslator(where, paths).translate(),
        rowTexts(declared, "fields")
            .filter(path -> !SymbolTable.BUILT_IN_FIELDS.contains(path))
            .toList(),
        rowTexts(declared, "search").toList(),
        rowTexts(declared, "sort").map(Projection.Order::parse).toList(),
        declared.flag("history", false),
        report);
  }

  private static @Nullable Report report(Declaration declared) {
    if (!declared.has("group")) {
      return null;
    }
    try {
      return new Report(
          Grouping.read(requireNonNullElse(declared.value("group"), Json.NODES.nullNode())),
          texts(declared, "sort").map(Projection.Order::parse).toList());
    } catch (RefusedException refused) {
      declared.errorInValue("group", refused.problem().message());
      return null;
    }
  }

  /** What a key says of rows, of which a projection with a group shows none. */
  private static Stream<String> rowTexts(Declaration declared, String key) {
    return declared.has("group") ? Stream.empty() : texts(declared, key);
  }

  private static Stream<String> texts(Declaration declared, String key) {
    return declared.strings(key).stream().map(SourceString::text);
  }
}
