package dev.docket.decision;

import dev.docket.blueprint.EffectiveBlueprint;
import java.util.Set;

/**
 * {@code module.entity.create}, {@code update} and {@code delete} stand for the identity facet's.
 */
public final class Aliases {
  private static final Set<String> STANDARD = Set.of("create", "update", "delete");

  private Aliases() {}

  /** The action's full name, or the name as it came if it is no alias in this program. */
  public static String normalise(EffectiveBlueprint program, String name) {
    int dot = name.lastIndexOf('.');
    if (dot < 0
        || program.actions().containsKey(name)
        || !STANDARD.contains(name.substring(dot + 1))) {
      return name;
    }
    String full = name.substring(0, dot) + ".identity" + name.substring(dot);
    return program.actions().containsKey(full) ? full : name;
  }
}
