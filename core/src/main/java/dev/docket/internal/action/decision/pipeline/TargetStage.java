package dev.docket.internal.action.decision.pipeline;

import static java.util.Objects.requireNonNull;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.workspace.InstanceTimeline;
import dev.docket.internal.action.decision.workspace.InstanceView;
import dev.docket.internal.action.decision.workspace.Workspace;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.request.NameRules;

/**
 * Checks that the command's instance exists. A create skips this, and the write stage checks that
 * its id is free. An erase also reaches a deleted instance.
 */
final class TargetStage {
  private TargetStage() {}

  static void check(Invocation command) {
    String id = command.idIfAny();
    if (id == null || command.is(ActionDeclaration.Kind.CREATE)) {
      return;
    }
    Workspace workspace = command.workspace();
    Entity entity = command.entity();
    InstanceTimeline target = workspace.timeline(entity, id);
    // A probe's id has been through no payload stage.
    if ((command.isProbe() && !NameRules.isValid(id, FieldValues.MAX_ID_LENGTH))
        || !(command.is(ActionDeclaration.Kind.ERASE)
            ? workspace.find(entity, id).isPresent()
            : workspace.exists(target))) {
      Problem missing = ErrorCode.NOT_FOUND.problem("There is no such " + entity.label() + ".");
      throw command.refuse(Stage.TARGET, missing.withToken(entity.name()));
    }
    if (workspace.exists(target)) {
      command.setSelf(InstanceView.at(workspace, target, InstanceTimeline.NOW));
      command.setBefore(InstanceView.at(workspace, target, workspace.moment()));
    } else {
      var tombstone =
          InstanceView.proposed(workspace, target, requireNonNull(target.at(InstanceTimeline.NOW)));
      command.setSelf(tombstone);
      command.setBefore(tombstone);
    }
    command.pass(Stage.TARGET, entity.name());
  }
}
