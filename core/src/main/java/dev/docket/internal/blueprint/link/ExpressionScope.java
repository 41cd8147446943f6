package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import dev.docket.internal.blueprint.expression.ValueType.StructType;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FacetSymbol;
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
public record ExpressionScope(
    String place,
    Map<String, ValueType> variables,
    Reach reach,
    boolean allowsNext,
    @Nullable String caller) {
  /** Which fields of the instance in scope an expression may read. */
  public enum Reach {
    ANY,
    /** Any, but no instance by {@code found} or {@code lookup}. */
    NO_LOOKUPS,
    /** Any but its computed fields, which have no value yet. */
    STORED_FIELDS,
    /** Its own fields, and so nothing behind a ref or in a collection. */
    OWN_FIELDS,
    /** Its own fields, and the own fields of its collections' members. */
    OWN_FIELDS_AND_MEMBERS
  }

  /** Every variable that any scope has. */
  public static final Set<String> NAMES =
      Set.of(
          "self", "before", "input", "config", "params", "actor", "now", "today", "item", "ref",
          "result", "failure", "old", "body", "headers");

  /** For an expression that depends on state alone and not on a request, such as an invariant. */
  static ExpressionScope stateOnly(
      String place, String variable, String entity, FacetSymbol facet) {
    return configOnly(place)
        .with(variable, new StructType(entity))
        .withParams(facet)
        .withReach(Reach.OWN_FIELDS);
  }

  static ExpressionScope migration(FacetSymbol facet) {
    return configOnly("'migrate'").with("old", Scalar.DYNAMIC).withParams(facet);
  }

  /** For a function's body by itself. Each call checks it again, against what its place allows. */
  static ExpressionScope function() {
    return configOnly("A function")
        .withReach(Reach.ANY)
        .with("actor", StructTypes.ACTOR)
        .with("now", Scalar.TIMESTAMP)
        .with("today", Scalar.DATE)
        .withNext();
  }

  /** For an inbound route's condition and call. */
  static ExpressionScope message() {
    return configOnly("An inbound route")
        .with("body", Scalar.DYNAMIC)
        .with("headers", new ValueType.MapType(Scalar.STRING))
        .with("now", Scalar.TIMESTAMP)
        .with("today", Scalar.DATE);
  }

  /**
   * A message is applied once for each tenant, so its tenant may depend only on what was signed.
   */
  static ExpressionScope messageTenant() {
    return configOnly("An inbound route's 'tenant'").with("body", Scalar.DYNAMIC);
  }

  /** For an expression that a request evaluates on an instance, outside any action. */
  static ExpressionScope request(String place, EntitySymbol entity) {
    return configOnly(place)
        .with("self", new StructType(entity.name()))
        .with("actor", StructTypes.ACTOR)
        .with("now", Scalar.TIMESTAMP)
        .with("today", Scalar.DATE);
  }

  /** For an entity's guards and a module's policies, which belong to no facet. */
  static ExpressionScope guardOrPolicy(ActionSymbol action) {
    return new ExpressionScope(
        "A guard or a policy",
        actionWithoutParams(action).variables,
        Reach.ANY,
        false,
        action.name());
  }

  static ExpressionScope of(ActionSymbol action) {
    return actionWithoutParams(action).withParams(action.facet());
  }

  /** For a declaration that nothing uses, whose names have no types yet. */
  public static ExpressionScope untyped() {
    return new ExpressionScope(
        "This expression",
        NAMES.stream().collect(Collectors.toMap(name -> name, name -> Scalar.DYNAMIC)),
        Reach.ANY,
        true,
        null);
  }

  /** Whether it is evaluated as part of a request's decision, whose seed keeps what it is told. */
  public boolean isDecided() {
    return reach == Reach.ANY || reach == Reach.STORED_FIELDS;
  }

  public ExpressionScope with(String name, ValueType type) {
    Map<String, ValueType> more = new HashMap<>(variables);
    more.put(name, type);
    return new ExpressionScope(place, Map.copyOf(more), reach, allowsNext, caller);
  }

  ExpressionScope withParams(FacetSymbol facet) {
    return facet.params().types().isEmpty() ? this : with("params", StructTypes.params(facet));
  }

  /** For an effect's return, which is evaluated after the decision, with this further name. */
  ExpressionScope inReturn(String name) {
    return new ExpressionScope(
            "An effect's return", variables, Reach.NO_LOOKUPS, allowsNext, caller)
        .with(name, Scalar.DYNAMIC);
  }

  ExpressionScope withNext() {
    return new ExpressionScope(place, variables, reach, true, caller);
  }

  ExpressionScope withReach(Reach other) {
    return new ExpressionScope(place, variables, other, allowsNext, caller);
  }

  private static ExpressionScope actionWithoutParams(ActionSymbol action) {
    boolean creates = action.kind() == ActionDeclaration.Kind.CREATE;
    ExpressionScope scope =
        request(creates ? "This part of 'create'" : "This part of an action", action.entity())
            .with("input", StructTypes.input(action))
            .withReach(Reach.ANY);
    return creates ? scope : scope.with("before", new StructType(action.entity().name()));
  }

  private static ExpressionScope configOnly(String place) {
    return new ExpressionScope(
        place, Map.of("config", StructTypes.CONFIG), Reach.NO_LOOKUPS, false, null);
  }
}
