package dev.docket.internal.blueprint.expression;

import dev.docket.identity.Actor;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A value with named fields, read on demand. Two that stand for the same instance are equal. */
public interface Struct {
  /** The variable {@code actor}. */
  static Struct of(Actor actor) {
    return name ->
        switch (name) {
          case "id" -> actor.id();
          case "tenant" -> actor.tenant();
          case "roles" -> actor.roles();
          case "attrs" -> actor.attrs();
          default -> null;
        };
  }

  /** The field's value, or null where it is absent. */
  @Nullable Object field(String name);

  /** Whether the field is absent because it was erased. */
  default boolean isErased(String name) {
    return false;
  }

  default boolean isInstanceOf(String entity) {
    return false;
  }

  /** The id, if this stands for an instance. */
  default Optional<String> instanceId() {
    return Optional.empty();
  }
}
