package dev.docket.internal.admission.verifier.flow;

import dev.docket.graph.FieldPath;
import dev.docket.graph.PayloadType;
import dev.docket.internal.admission.verifier.support.SubtypeChecker;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The net effect of a sequence of writes. A write removes earlier ones at or below its target, so
 * of two that remain the deeper one is the later.
 */
final class NetWrites {
  private final NavigableMap<FieldPath, StateWrite> byTarget = new TreeMap<>();

  NetWrites(List<StateWrite> writes) {
    for (StateWrite write : writes) {
      Iterator<FieldPath> following = byTarget.tailMap(write.target(), true).keySet().iterator();
      while (following.hasNext() && following.next().startsWith(write.target())) {
        following.remove();
      }
      byTarget.put(write.target(), write);
    }
  }

  boolean define(FieldPath path) {
    FieldPath next = byTarget.higherKey(path);
    if (next != null && next.startsWith(path)) {
      return false;
    }
    for (int length = path.length(); length > 0; length--) {
      StateWrite write = byTarget.get(path.prefix(length));
      if (write != null) {
        return write.at(path).defines();
      }
    }
    return false;
  }

  /**
   * The writes that hold where several control paths meet.
   *
   * @param ways the writes of each way that a run may have taken, by its number
   * @param suffice whether a write holds if these ways, and no others, make it
   */
  static List<StateWrite> merge(
      Map<Integer, List<StateWrite>> ways, Predicate<Set<Integer>> suffice, FlowContext context) {
    SortedMap<FieldPath, Map<Integer, StateWrite>> makers = new TreeMap<>();
    for (var way : ways.entrySet()) {
      context.budget().chargeLookups(16L * way.getValue().size());
      for (StateWrite write : new NetWrites(way.getValue()).byTarget.values()) {
        makers.computeIfAbsent(write.target(), unseen -> new HashMap<>()).put(way.getKey(), write);
      }
    }
    List<StateWrite> merged = new ArrayList<>();
    for (FieldPath target : makers.keySet()) {
      SortedMap<Integer, StateWrite> covering = new TreeMap<>();
      for (int length = 1; length <= target.length(); length++) {
        covering.putAll(makers.getOrDefault(target.prefix(length), Map.of()));
      }
      context.budget().chargeLookups(4L * (covering.size() + target.length()));
      if (suffice.test(covering.keySet())) {
        widest(target, covering.values(), context.types()).ifPresent(merged::add);
      }
    }
    return merged;
  }

  private static Optional<StateWrite> widest(
      FieldPath target, Collection<StateWrite> covering, SubtypeChecker types) {
    PayloadType type = null;
    boolean defines = true;
    Set<Integer> pars = new HashSet<>();
    for (StateWrite whole : covering) {
      StateWrite write = whole.at(target);
      type = type == null || write.type() == null ? write.type() : types.wider(type, write.type());
      if (type == null) {
        // Otherwise a merged write to an ancestor would still count as defining this path.
        boolean partOfLarger = covering.stream().anyMatch(other -> !other.target().equals(target));
        return partOfLarger ? Optional.of(StateWrite.erasing(target)) : Optional.empty();
      }
      defines &= write.defines();
      pars.addAll(write.pars());
    }
    return Optional.of(new StateWrite(target, type, defines, pars));
  }
}
