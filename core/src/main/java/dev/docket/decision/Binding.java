package dev.docket.decision;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.Entity;
import dev.docket.expression.Expression;
import dev.docket.expression.Fuel;
import dev.docket.expression.LanguageVersion;
import dev.docket.expression.Scope;
import dev.docket.expression.Struct;
import org.jspecify.annotations.Nullable;

/** A scope with one more name, which hides any that the outer scope has. */
record Binding(Scope outer, String name, @Nullable Object value) implements Scope {
  /** Puts a facet's parameters in scope. */
  static Scope params(Scope outer, Entity entity, @Nullable String facet) {
    return facet == null ? outer : new Binding(outer, "params", params(entity, facet));
  }

  static Struct params(Entity entity, String facet) {
    return name -> requireNonNull(entity.facets().get(facet), facet).params().get(name);
  }

  /** Whether the expression could read the name. */
  static boolean reads(Expression expression, String name) {
    return expression.paths().stream()
        .anyMatch(path -> path.equals(name) || path.startsWith(name + "."));
  }

  @Override
  public @Nullable Object variable(String variable) {
    return variable.equals(name) ? value : outer.variable(variable);
  }

  @Override
  public Fuel fuel() {
    return outer.fuel();
  }

  @Override
  public LanguageVersion language() {
    return outer.language();
  }

  @Override
  public long next(String sequence) {
    return outer.next(sequence);
  }
}
