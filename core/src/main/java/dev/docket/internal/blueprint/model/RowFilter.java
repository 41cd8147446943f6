package dev.docket.internal.blueprint.model;

import dev.docket.internal.blueprint.expression.Expression;

/**
 * A projection's {@code where}, in a form that any store can apply. Logic is CEL's: a test of an
 * absent value is unknown, {@code and} and {@code or} absorb an unknown as SQL does, and only a
 * true row shows.
 */
public sealed interface RowFilter {
  /**
   * A condition that does not read the row, but only {@code actor}, {@code config}, {@code now} and
   * {@code today}. It is unknown if its evaluation fails.
   */
  record RowIndependent(Expression condition) implements RowFilter {}

  record And(RowFilter left, RowFilter right) implements RowFilter {}

  record Or(RowFilter left, RowFilter right) implements RowFilter {}

  record Not(RowFilter inner) implements RowFilter {}

  /** {@code has(self.path)}. False if a ref on the way is absent. */
  record Has(String path) implements RowFilter {}

  /** A case-sensitive comparison, as in CEL. */
  record Compare(Operand left, Relation relation, Operand right) implements RowFilter {}

  /** The right operand of {@code IN} is a list. If that is a column, the left one is not. */
  enum Relation {
    EQ,
    NE,
    LT,
    LTE,
    GT,
    GTE,
    IN,
    STARTS_WITH,
    ENDS_WITH,
    CONTAINS
  }

  /** One side of a comparison. */
  sealed interface Operand {}

  /** A field of the row, through refs if it has dots. A ref stands for its id. */
  record Column(String path) implements Operand {}

  /** A value that is the same for every row. */
  record Parameter(Expression value) implements Operand {}
}
