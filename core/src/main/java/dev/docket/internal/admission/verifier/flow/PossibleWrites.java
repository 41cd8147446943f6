package dev.docket.internal.admission.verifier.flow;

import dev.docket.graph.FieldPath;
import dev.docket.graph.PayloadType;
import dev.docket.internal.admission.verifier.support.SubtypeChecker;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The paths that a node may write on some control path through it, each with the types that it may
 * write.
 */
final class PossibleWrites {
  private final Map<FieldPath, Set<SubtypeChecker.InternedType>> types = new LinkedHashMap<>();

  void add(FieldPath target, SubtypeChecker.InternedType type) {
    types.computeIfAbsent(target, unseen -> new LinkedHashSet<>()).add(type);
  }

  void addAll(PossibleWrites other) {
    other.forEach(this::add);
  }

  void forEach(BiConsumer<FieldPath, SubtypeChecker.InternedType> action) {
    types.forEach((target, written) -> written.forEach(type -> action.accept(target, type)));
  }

  Set<FieldPath> targets() {
    return types.keySet();
  }

  List<PayloadType> typesAt(FieldPath target) {
    return types.getOrDefault(target, Set.of()).stream().map(type -> type.value).toList();
  }
}
