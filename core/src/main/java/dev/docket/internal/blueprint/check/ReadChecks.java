package dev.docket.internal.blueprint.check;

import dev.docket.internal.blueprint.expression.InstanceFinder;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.link.ExpressionScope;
import dev.docket.internal.blueprint.link.ExpressionScope.Reach;
import dev.docket.internal.blueprint.link.LocatedExpression;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks that an expression reads no further than its scope's {@link Reach}. Docket evaluates some
 * expressions again only when their instance changes, so anything that they read elsewhere could go
 * stale unnoticed.
 */
record ReadChecks(SymbolTable symbols, LocatedExpression located) {
  private static final Pattern LOOKUP = Pattern.compile("\\b(found|lookup)\\s*\\(");

  void run() {
    ExpressionScope scope = located.scope();
    String variable = scope.variables().containsKey("self") ? "self" : "item";
    if (!scope.isDecided()) {
      forbidLookups();
    }
    if (scope.reach() != Reach.ANY
        && scope.reach() != Reach.NO_LOOKUPS
        && scope.variables().get(variable) instanceof ValueType.StructType instance) {
      for (List<String> path : located.expression().pathsFrom(variable)) {
        follow(symbols.entity(instance.name()), path, scope.reach());
      }
    }
  }

  private void forbidLookups() {
    if (located.expression().paths().stream()
        .anyMatch(path -> InstanceFinder.entityOf(path) != null)) {
      Matcher call = LOOKUP.matcher(located.expression().source());
      located.error(
          call.find() ? call.start() : 0,
          located.scope().place()
              + " cannot use found() or lookup(), which only an action's expressions can. Look it up there, and store what you need.");
    }
  }

  private void follow(EntitySymbol entity, List<String> path, Reach reach) {
    FieldSymbol field = path.isEmpty() ? null : entity.fields().get(path.get(0));
    if (field == null) {
      return;
    }
    String members = field.memberEntity();
    if (reach == Reach.STORED_FIELDS) {
      if (field.isComputed()) {
        report(field.name(), "%s cannot read '%s', which is computed afterwards.", field);
      }
    } else if (members != null && reach == Reach.OWN_FIELDS_AND_MEMBERS) {
      follow(symbols.entity(members), path.subList(1, path.size()), Reach.OWN_FIELDS);
    } else if (members != null) {
      report(
          field.name(), "%s cannot read the collection '%s'. Read a count or a sum of it.", field);
    } else if (field.type() instanceof FieldType.Ref
        && path.size() > 1
        && !path.get(1).equals("id")) {
      report(
          path.get(1),
          "%s reads only an instance's own fields: of the ref '%s', only its id.",
          field);
    }
  }

  private void report(String selected, String format, FieldSymbol field) {
    located.error(
        located.offsetOf(selected), format.formatted(located.scope().place(), field.name()));
  }
}
