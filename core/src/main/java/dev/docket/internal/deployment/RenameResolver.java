package dev.docket.internal.deployment;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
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

  /**
   * For names of the form {@code owner.name}, whose owners may have been renamed too. A former name
   * may give either of its owner's names.
   *
   * @param owners the old name of each owner, by its new one
   */
  static <T> Map<String, T> predecessors(
      Map<String, T> before,
      Map<String, T> after,
      Function<T, @Nullable String> renamedFrom,
      Map<String, String> owners) {
    Map<String, String> moved = new HashMap<>();
    for (String name : before.keySet()) {
      String successor = underNewOwner(name, owners);
      if (!successor.equals(name) && (after.containsKey(successor) || !after.containsKey(name))) {
        moved.put(name, successor);
      }
    }
    BiFunction<String, T, Member<T>> member =
        (name, declaration) -> {
          String origin = renamedFrom.apply(declaration);
          boolean own = origin == null || owner(origin).equals(owner(name));
          return new Member<>(declaration, own ? origin : moved.getOrDefault(origin, origin));
        };
    Map<String, Member<T>> old = new HashMap<>();
    before.forEach((name, declaration) -> old.put(name, member.apply(name, declaration)));
    Map<String, Member<T>> renamed = new HashMap<>(old);
    renamed.keySet().removeAll(moved.keySet());
    moved.forEach(
        (name, successor) ->
            renamed.put(successor, requireNonNull(old.get(name)).under(name, successor)));
    Map<String, Member<T>> next = new TreeMap<>();
    after.forEach((name, declaration) -> next.put(name, member.apply(name, declaration)));
    Map<String, T> found = new HashMap<>();
    predecessors(renamed, next, Member::origin)
        .forEach((name, was) -> found.put(name, was.declaration()));
    return found;
  }

  static String underNewOwner(String name, Map<String, String> owners) {
    return owners.keySet().stream()
        .filter(each -> owner(name).equals(owners.get(each)))
        .map(each -> withOwner(name, each))
        .findFirst()
        .orElse(name);
  }

  private record Member<T>(T declaration, @Nullable String origin) {
    Member<T> under(String name, String successor) {
      return origin != null && owner(origin).equals(owner(name))
          ? new Member<>(declaration, withOwner(origin, owner(successor)))
          : this;
    }
  }

  private static String owner(String name) {
    return name.substring(0, name.indexOf('.'));
  }

  private static String withOwner(String name, String owner) {
    return owner + name.substring(name.indexOf('.'));
  }
}
