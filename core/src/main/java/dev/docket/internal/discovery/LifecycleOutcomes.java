package dev.docket.internal.discovery;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Facet;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import java.util.List;
import java.util.Optional;

/** Finds the states that an action may write to its facet's lifecycle other than by {@code to}. */
final class LifecycleOutcomes {
  private LifecycleOutcomes() {}

  static List<String> of(Entity entity, ActionDeclaration action) {
    Field field =
        Optional.ofNullable(entity.facets().get(action.facet()))
            .map(Facet::lifecycle)
            .map(entity::field)
            .orElse(null);
    if (field == null
        || action.to() != null
        || action.imports()
        || !(field.type() instanceof FieldType.Choice states)) {
      return List.of();
    }
    Expression formula = action.valueOf(field);
    if (formula == null) {
      return action.fieldOf(entity, field.name()) == null ? List.of() : states.choices();
    }
    return states.choices().stream()
        .filter(state -> mayGive((ExpressionTree) formula, state, "self." + field.name()))
        .toList();
  }

  /** Keeping the present state moves nothing. Any other computed value may be any state. */
  private static boolean mayGive(ExpressionTree formula, String state, String present) {
    return switch (formula.form()) {
      case LITERAL -> state.equals(formula.constant());
      case CONDITIONAL ->
          formula.operands().stream().skip(1).anyMatch(side -> mayGive(side, state, present));
      case PATH -> !present.equals(formula.name());
      default -> true;
    };
  }
}
