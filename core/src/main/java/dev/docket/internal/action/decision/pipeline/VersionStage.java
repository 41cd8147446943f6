package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Remedy;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import java.util.List;
import java.util.Map;

/** Checks {@code ifVersion} against the instance's version, which is 0 for a create. */
final class VersionStage {
  private VersionStage() {}

  static void check(Invocation command) {
    Long expected = command.submitted().ifVersion();
    if (expected == null) {
      return;
    }
    long actual = command.is(ActionDeclaration.Kind.CREATE) ? 0 : command.self().row().version();
    Entity entity = command.entity();
    if (expected != actual) {
      throw command.refuse(
          Stage.IF_VERSION,
          Stage.IF_VERSION.condition(),
          Map.of("self.version", actual, "ifVersion", expected),
          ErrorCode.VERSION_CONFLICT
              .problem("The " + entity.label() + " is not at version " + expected + ".")
              .withToken(entity.name())
              .withRemedies(List.of(Remedy.retry("Read it again, then retry"))));
    }
    command.pass(Stage.IF_VERSION, entity.name());
  }
}
