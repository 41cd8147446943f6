package dev.docket.internal.blueprint.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function that a module declares.
 *
 * @param token {@code module.name}
 * @param parameters in the order of a call
 * @param body its expression, or null where only its signature is known
 * @param binding {@code name@version}, if an adapter answers in place of a body
 * @param definition its declaration as text, which changes whenever its meaning does
 */
public record DeclaredFunction(
    String token,
    List<Parameter> parameters,
    DeclaredType returns,
    @Nullable String body,
    @Nullable String binding,
    String definition) {

  public record Parameter(String name, DeclaredType type) {}

  public String module() {
    return token.substring(0, token.indexOf('.'));
  }

  public DeclaredFunction withBody(@Nullable String source) {
    return new DeclaredFunction(token, parameters, returns, source, binding, definition);
  }

  @Override
  public String toString() {
    return token + "()";
  }
}
