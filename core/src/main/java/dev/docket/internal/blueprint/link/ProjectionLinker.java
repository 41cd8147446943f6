package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.symbol.FieldPathResolver;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Links one entity's projections. */
record ProjectionLinker(LinkContext context, EntitySymbol entity) {
  Map<String, Projection> link() {
    Map<String, Projection> projections = new LinkedHashMap<>();
    for (Declaration declared : entity.declared().children("projections")) {
      projections.put(declared.name(), projection(declared));
    }
    return Collections.unmodifiableMap(projections);
  }

  private Projection projection(Declaration declared) {
    ExpressionScope scope = ExpressionScope.request("A projection's 'where'", entity);
    var target = AssignmentTarget.ofKey("where", FieldType.Plain.BOOLEAN);
    LocatedExpression where =
        context.expressions().compile(declared.node("where"), declared.token(), scope, target);
    var paths = new FieldPathResolver(context.symbols(), entity, declared);
    return new Projection(
        declared.name(),
        declared.token(),
        declared.label(),
        context.symbols().rolesOf(declared),
        where == null ? null : where.expression(),
        where == null ? null : new RowFilterTranslator(where, paths).translate(),
        texts(declared, "fields")
            .filter(path -> !SymbolTable.BUILT_IN_FIELDS.contains(path))
            .toList(),
        texts(declared, "search").toList(),
        texts(declared, "sort").map(Projection.Order::parse).toList(),
        declared.flag("history", false));
  }

  private static Stream<String> texts(Declaration declared, String key) {
    return declared.strings(key).stream().map(SourceString::text);
  }
}
