package dev.docket.internal.blueprint.expression;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The functions that a program declares. None of them calls itself, directly or through others.
 *
 * @param rows the members of each struct type that their parameters and results have
 */
public record FunctionTable(
    Map<String, DeclaredFunction> byToken, Map<String, Map<String, ValueType>> rows) {
  public static final FunctionTable NONE = new FunctionTable(Map.of(), Map.of());

  /** Stands for the module of an expression that could belong to any. */
  public static final String ANY_MODULE = "";

  public @Nullable DeclaredFunction find(String module, String name) {
    return module.equals(ANY_MODULE)
        ? byToken.values().stream()
            .filter(function -> function.token().endsWith("." + name))
            .findFirst()
            .orElse(null)
        : byToken.get(module + "." + name);
  }

  /** The names of a module's functions. */
  public List<String> namesIn(String module) {
    return byToken.values().stream()
        .filter(function -> function.module().equals(module))
        .map(function -> function.token().substring(module.length() + 1))
        .toList();
  }
}
