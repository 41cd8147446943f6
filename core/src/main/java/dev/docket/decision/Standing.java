package dev.docket.decision;

import dev.docket.blueprint.Check;
import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.expression.ExpressionFailure;
import dev.docket.expression.Fuel;
import dev.docket.expression.Scope;
import dev.docket.identity.Actor;
import dev.docket.state.Row;
import dev.docket.state.State;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * Checks a stored instance against its entity's invariants. A deployment does this before new
 * invariants take effect.
 */
public final class Standing {
  private static final Actor NOBODY = Actor.system("-");

  private Standing() {}

  /**
   * The invariants that are not true of a live row. One whose evaluation fails or exceeds the step
   * budget counts as violated.
   */
  public static List<Check> broken(EffectiveBlueprint program, State state, Row row) {
    return row.entity().invariants().stream()
        .filter(invariant -> !holds(program, state, row, invariant))
        .toList();
  }

  /** An invariant reads no actor, instant, id or adapter. */
  private static boolean holds(EffectiveBlueprint program, State state, Row row, Check invariant) {
    var proceeding =
        new Proceeding(
            program,
            new Circumstances(NOBODY, Instant.EPOCH, String::new, Advice.NONE),
            state,
            Trace.OFF,
            null);
    try {
      Scope scope =
          InvariantStage.scope(
              proceeding, proceeding.workspace().timeline(row.entity(), row.id()), invariant);
      return Objects.equals(true, invariant.condition().evaluate(scope));
    } catch (ExpressionFailure | Fuel.Exhausted | Limits.Exceeded failed) {
      return false;
    }
  }
}
