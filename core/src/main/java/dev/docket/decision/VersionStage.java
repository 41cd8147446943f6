package dev.docket.decision;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Entity;
import dev.docket.error.ErrorCode;
import dev.docket.error.Remedy;
import java.util.List;
import java.util.Map;

/** Checks {@code ifVersion} against the instance's version, which is 0 for a create. */
final class VersionStage {
  private VersionStage() {}

  static void check(Invocation command) {
    Long expected = command.order().ifVersion();
    if (expected == null) {
      return;
    }
    long actual = command.is(ActionDeclaration.Kind.CREATE) ? 0 : command.self().row().version();
    Entity entity = command.entity();
    if (expected != actual) {
      throw command
          .examiner()
          .refuse(
              Stage.IF_VERSION,
              Stage.IF_VERSION.condition(),
              Map.of("self.version", actual, "ifVersion", expected),
              ErrorCode.VERSION_CONFLICT
                  .problem("The " + entity.label() + " is not at version " + expected + ".")
                  .withToken(entity.name())
                  .withRemedies(List.of(Remedy.retry("Read it again, then retry"))));
    }
    command.examiner().pass(Stage.IF_VERSION, entity.name());
  }
}
