package dev.docket.internal.action.decision;

import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import java.util.Set;

/**
 * Expands the short action names {@code module.entity.create}, {@code update}, {@code delete},
 * {@code erase} and {@code import} to the full names of the identity facet's actions.
 */
public final class ActionAliases {
  private static final Set<String> STANDARD =
      Set.of("create", "update", "delete", "erase", "import");

  private ActionAliases() {}

  /** The action's full name, or the name as it came if it is no alias in this program. */
  public static String normalise(EffectiveBlueprint program, String name) {
    String full = normalise(name);
    return program.actions().containsKey(full) ? full : name;
  }

  /**
   * Expands an alias without consulting a program, so that a request's fingerprint does not depend
   * on the program in force.
   */
  public static String normalise(String name) {
    int last = name.lastIndexOf('.');
    if (last < 0 || !STANDARD.contains(name.substring(last + 1))) {
      return name;
    }
    String[] parts = name.split("\\.", -1);
    return parts.length == 3 ? parts[0] + "." + parts[1] + ".identity." + parts[2] : name;
  }
}
