package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.StageRefusal;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Field;
import java.util.Collections;
import java.util.Set;

/** Checks that the instance is in one of the action's {@code from} states. */
final class LifecycleStage {
  private LifecycleStage() {}

  static void check(Invocation command) {
    ActionDeclaration action = command.action();
    if (action.from().isEmpty() || !command.hasSelf() || command.erasesTombstone()) {
      return;
    }
    Field field = action.lifecycle(command.entity());
    Object state = command.self().row().get(field);
    boolean passed = state instanceof String name && action.from().contains(name);
    if (command.evaluator().trace().isOn()) {
      String path = "self." + field.name();
      String condition = path + " in ['" + String.join("', '", action.from()) + "']";
      var values = Collections.singletonMap(path, state);
      command
          .evaluator()
          .traceCheck(Stage.LIFECYCLE, action.name(), condition, passed, Set.of(path), values);
    }
    if (!passed) {
      String message =
          "This action needs the %s's %s to be %s."
              .formatted(
                  command.entity().label(), field.name(), String.join(" or ", action.from()));
      throw new StageRefusal(
          ErrorCode.INVALID_TRANSITION
              .problem(message)
              .withToken(action.name())
              .withDetail("from", action.from()),
          command.index());
    }
  }
}
