package dev.docket.internal.deployment;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Pairs each declaration of a new program with its predecessor in the old one. A {@code
 * renamedFrom} may stay in a program for good, so it counts only in the deployment that introduces
 * it. Otherwise two swapped names would be swapped back by the next deployment.
 */
final class RenameResolver {
  private RenameResolver() {}

  /** The old declarations, by the names of the new. */
  static <T> Map<String, T> predecessors(
      Map<String, T> before, Map<String, T> after, Function<T, @Nullable String> renamedFrom) {
    Map<String, T> unclaimed = new HashMap<>(before);
    Map<String, T> found = new HashMap<>();
    BiConsumer<String, @Nullable String> claim =
        (name, oldName) -> {
          T old = found.containsKey(name) ? null : unclaimed.remove(oldName);
          if (old != null) {
            found.put(name, old);
          }
        };
    after.forEach(
        (name, declaration) -> {
          T namesake = before.get(name);
          String origin = renamedFrom.apply(declaration);
          if (namesake != null && origin != null && origin.equals(renamedFrom.apply(namesake))) {
            claim.accept(name, name);
          }
        });
    after.forEach((name, declaration) -> claim.accept(name, renamedFrom.apply(declaration)));
    after.keySet().forEach(name -> claim.accept(name, name));
    return found;
  }
}
