package dev.docket.link;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.expression.ValueType;
import dev.docket.expression.ValueType.Scalar;
import dev.docket.expression.ValueType.StructType;
import dev.docket.link.Outline.ActionPart;
import dev.docket.link.Outline.EntityPart;
import dev.docket.link.Outline.FacetPart;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The variables, with their types, that an expression may use in one place of a program.
 *
 * @param place what the expression is, as the subject of a message
 * @param caller the action that a guard or a policy is being compiled for
 */
record Sight(
    String place, Map<String, ValueType> variables, boolean allowsNext, @Nullable String caller) {
  /** Every variable that any scope has. */
  static final Set<String> NAMES =
      Set.of(
          "self", "before", "input", "config", "params", "actor", "now", "today", "item", "ref",
          "result", "failure");

  /** For an expression that depends on state alone and not on a request, such as an invariant. */
  static Sight timeless(String place, String variable, String entity, FacetPart facet) {
    return configured(place).with(variable, new StructType(entity)).withParams(facet);
  }

  /** For an expression that a request evaluates on an instance, outside any action. */
  static Sight request(String place, EntityPart entity) {
    return configured(place)
        .with("self", new StructType(entity.name()))
        .with("actor", Structs.ACTOR)
        .with("now", Scalar.TIMESTAMP)
        .with("today", Scalar.DATE);
  }

  /** For an entity's guards and a module's policies, which belong to no facet. */
  static Sight shared(ActionPart action) {
    return new Sight("A guard or a policy", unowned(action).variables, false, action.name());
  }

  static Sight of(ActionPart action) {
    return unowned(action).withParams(action.facet());
  }

  /** For a declaration that nothing uses, whose names have no types yet. */
  static Sight untyped() {
    return new Sight(
        "This expression",
        NAMES.stream().collect(Collectors.toMap(name -> name, name -> Scalar.DYNAMIC)),
        true,
        null);
  }

  Sight with(String name, ValueType type) {
    Map<String, ValueType> more = new HashMap<>(variables);
    more.put(name, type);
    return new Sight(place, Map.copyOf(more), allowsNext, caller);
  }

  Sight withParams(FacetPart facet) {
    return facet.params().types().isEmpty() ? this : with("params", Structs.params(facet));
  }

  Sight withNext() {
    return new Sight(place, variables, true, caller);
  }

  private static Sight unowned(ActionPart action) {
    boolean creates = action.kind() == ActionDeclaration.Kind.CREATE;
    Sight sight =
        request(creates ? "This part of 'create'" : "This part of an action", action.entity())
            .with("input", Structs.input(action));
    return creates ? sight : sight.with("before", new StructType(action.entity().name()));
  }

  private static Sight configured(String place) {
    return new Sight(place, Map.of("config", Structs.CONFIG), false, null);
  }
}
