package dev.docket.decision;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Values;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Names;

/**
 * Checks that the command's instance exists. A create skips this, and the write stage checks that
 * its id is free.
 */
final class TargetStage {
  private TargetStage() {}

  static void check(Invocation command) {
    String id = command.examiner().command().id();
    if (id == null || command.is(ActionDeclaration.Kind.CREATE)) {
      return;
    }
    Workspace workspace = command.workspace();
    Entity entity = command.entity();
    Timeline target = workspace.timeline(entity, id);
    // A probe's id has been through no payload stage.
    if ((command.isProbe() && !Names.isValid(id, Values.MAX_ID_LENGTH))
        || !workspace.exists(target)) {
      throw command
          .examiner()
          .refuse(
              Stage.TARGET,
              ErrorCode.NOT_FOUND
                  .problem("There is no such " + entity.label() + ".")
                  .withToken(entity.name()));
    }
    command.actOn(InstanceView.at(workspace, target, Timeline.NOW));
    command.remember(InstanceView.at(workspace, target, workspace.moment()));
    command.examiner().pass(Stage.TARGET, entity.name());
  }
}
