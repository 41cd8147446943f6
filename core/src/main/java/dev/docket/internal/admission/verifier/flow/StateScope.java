package dev.docket.internal.admission.verifier.flow;

import dev.docket.graph.FieldPath;
import dev.docket.graph.PayloadType;
import dev.docket.graph.PayloadType.ArrayType;
import dev.docket.graph.PayloadType.Field;
import dev.docket.internal.admission.verifier.support.NodeSite;
import dev.docket.internal.admission.verifier.support.SubtypeChecker;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The types that a node's reads and writes are checked against.
 *
 * @param item the type of the innermost map's items, if there is a map and it is over an array
 */
record StateScope(PayloadType state, @Nullable PayloadType item, List<Slots> slots) {
  /**
   * The arrays that an enclosing map promotes. In the map's body each such path is a slot: it
   * stands for the current item's element of the array.
   *
   * @param mark the height of {@link DefinitionStack} before the body
   */
  record Slots(NodeSite map, Set<FieldPath> paths, int mark) {}

  StateScope withState(PayloadType groupState) {
    return new StateScope(groupState, item, slots);
  }

  StateScope inBody(@Nullable PayloadType itemType, Slots mapSlots) {
    return new StateScope(
        state,
        itemType,
        mapSlots.paths().isEmpty()
            ? slots
            : Stream.concat(slots.stream(), Stream.of(mapSlots)).toList());
  }

  /** A state path's declared type. A slot starts empty, so it never counts as required. */
  @Nullable Field find(FieldPath path) {
    if (slots.isEmpty()) {
      return SubtypeChecker.find(state, path.segments());
    }
    Field found = new Field(state, true);
    for (int length = 1; length <= path.length(); length++) {
      Field next = SubtypeChecker.find(found.type(), path.segments().subList(length - 1, length));
      if (next == null) {
        return null;
      }
      found = new Field(next.type(), found.required() && next.required());
      FieldPath prefix = path.prefix(length);
      for (Slots enclosing : slots) {
        if (enclosing.paths().contains(prefix)) {
          found =
              new Field(
                  found.type() instanceof ArrayType array ? array.items() : found.type(), false);
        }
      }
    }
    return found;
  }

  /** The outermost map to have made this path a slot. */
  Optional<Slots> slotsWith(FieldPath path) {
    return slots.stream().filter(enclosing -> enclosing.paths().contains(path)).findFirst();
  }

  /**
   * Whether the target is a slot of a map that the writer is outside of. Such a writer wrote the
   * whole array, not the slot.
   */
  boolean isSlotClosedTo(NodeSite writer, FieldPath target) {
    for (Slots enclosing : slots) {
      if (enclosing.paths().contains(target) && !enclosing.map().contains(writer)) {
        return true;
      }
    }
    return false;
  }
}
