package dev.docket.internal.projection.migration;

import dev.docket.identity.Actor;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the actions for which the next program may refuse an effect's command that the current one
 * accepts.
 */
final class NarrowedActions {
  private NarrowedActions() {}

  /** Their names in the current program. */
  static Set<String> between(Program current, Program next) {
    return current.blueprint().actions().values().stream()
        .filter(action -> admitsSystem(action) && !isKept(action, current, next))
        .map(ActionDeclaration::name)
        .collect(Collectors.toSet());
  }

  private static boolean isKept(ActionDeclaration action, Program current, Program next) {
    return new Renames(current, next)
        .action(action.name())
        .filter(NarrowedActions::admitsSystem)
        .filter(successor -> acceptsAll(action.inputs(), successor.inputs()))
        .isPresent();
  }

  private static boolean admitsSystem(ActionDeclaration action) {
    return Actor.system("-").isAdmittedBy(action.roles());
  }

  private static boolean acceptsAll(Map<String, Input> before, Map<String, Input> after) {
    return after.keySet().containsAll(before.keySet())
        && after.values().stream().allMatch(input -> acceptsAll(before.get(input.name()), input));
  }

  private static boolean acceptsAll(@Nullable Input was, Input is) {
    if (was == null) {
      return !is.required() || is.defaultValue() != null;
    }
    return was.required() == is.required()
        && Objects.equals(was.defaultValue(), is.defaultValue())
        && (was.type().equals(is.type())
            || (was.type() instanceof FieldType.Ref && is.type() instanceof FieldType.Ref));
  }
}
