package dev.docket.internal.blueprint.expression;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code found} and {@code lookup} for one entity. A scope supplies it as a variable that no
 * source can name, so what a lookup reads is among the expression's paths like any other read.
 */
public interface InstanceFinder {

  String VARIABLE_PREFIX = "lookup:";

  /** The live instance with these values, which are its id or those of a unique key. */
  @Nullable Struct find(Map<?, ?> key);

  /** The variable for an entity. It has no dot, since it starts dotted paths. */
  static String variable(String entity) {
    return VARIABLE_PREFIX + entity.replace('.', '/');
  }

  /** The entity that a path looks up, or null if it starts at another variable. */
  static @Nullable String entityOf(String path) {
    return path.startsWith(VARIABLE_PREFIX)
        ? path.substring(VARIABLE_PREFIX.length()).split("\\.", 2)[0].replace('/', '.')
        : null;
  }
}
