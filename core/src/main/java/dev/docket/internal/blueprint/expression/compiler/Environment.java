package dev.docket.internal.blueprint.expression.compiler;

import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.expression.ValueType;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * What an expression may use where it stands.
 *
 * @param module whose functions need no prefix
 */
public record Environment(String module, Map<String, ValueType> variables, boolean allowsNext) {
  /** The variables that a function's body shares with its caller. */
  private static final Set<String> SHARED = Set.of("config", "actor", "now", "today");

  /** That of a function's body, when it is called from here. */
  Environment inside(DeclaredFunction function) {
    Map<String, ValueType> shared = new HashMap<>(variables);
    shared.keySet().retainAll(SHARED);
    return new Environment(function.module(), shared, allowsNext);
  }
}
