package dev.docket.decision;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Field;
import dev.docket.error.ErrorCode;
import java.util.Collections;
import java.util.Set;

/** Checks that the instance is in one of the action's {@code from} states. */
final class LifecycleStage {
  private LifecycleStage() {}

  static void check(Invocation command) {
    ActionDeclaration action = command.action();
    if (action.from().isEmpty() || !command.hasSelf()) {
      return;
    }
    Field field = action.lifecycle(command.entity());
    Object state = command.self().row().get(field);
    boolean passed = state instanceof String name && action.from().contains(name);
    if (command.examiner().trace().isOn()) {
      String path = "self." + field.name();
      String condition = path + " in ['" + String.join("', '", action.from()) + "']";
      command
          .examiner()
          .note(
              Stage.LIFECYCLE,
              action.name(),
              condition,
              passed,
              Set.of(path),
              Collections.singletonMap(path, state));
    }
    if (!passed) {
      String message =
          "This action needs the %s's %s to be %s."
              .formatted(
                  command.entity().label(), field.name(), String.join(" or ", action.from()));
      throw new Refusal(
          ErrorCode.INVALID_TRANSITION
              .problem(message)
              .withToken(action.name())
              .withDetail("from", action.from()),
          command.index());
    }
  }
}
