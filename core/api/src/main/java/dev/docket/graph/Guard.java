package dev.docket.graph;

import java.util.List;
import java.util.SortedSet;
import java.util.function.Consumer;

/** A condition on the outcomes of nodes. */
public sealed interface Guard {
  /** The selector shows one of the labels. */
  record In(ControlSelector value, SortedSet<String> labels) implements Guard {}

  /** Every operand holds. */
  record All(List<Guard> guards) implements Guard {}

  /** Some operand holds. */
  record Any(List<Guard> guards) implements Guard {}

  /** The operand does not hold. */
  record Not(Guard guard) implements Guard {}

  /** At least {@code count} of the selectors show one of the labels. */
  record KOfN(long count, List<ControlSelector> values, SortedSet<String> labels)
      implements Guard {}

  /** The selector shows one of the labels for at least {@code count} items of its map. */
  record KOfMap(long count, ControlSelector value, SortedSet<String> labels) implements Guard {}

  /** The guards directly below this one. */
  default List<Guard> operands() {
    if (this instanceof All all) {
      return all.guards();
    }
    if (this instanceof Any any) {
      return any.guards();
    }
    return this instanceof Not not ? List.of(not.guard()) : List.of();
  }

  /** The selectors that this guard holds itself, leaving out those of its operands. */
  default List<ControlSelector> ownSelectors() {
    if (this instanceof In in) {
      return List.of(in.value());
    }
    if (this instanceof KOfN some) {
      return some.values();
    }
    return this instanceof KOfMap items ? List.of(items.value()) : List.of();
  }

  /** Visits this guard and every guard below it, in authored order. */
  default void visit(Consumer<Guard> visitor) {
    visitor.accept(this);
    operands().forEach(operand -> operand.visit(visitor));
  }
}
