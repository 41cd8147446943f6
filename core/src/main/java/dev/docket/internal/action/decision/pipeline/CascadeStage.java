package dev.docket.internal.action.decision.pipeline;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.workspace.InstanceTimeline;
import dev.docket.internal.action.decision.workspace.Workspace;
import dev.docket.internal.blueprint.model.Cascade;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.json.Json;
import java.util.List;

/**
 * Deletes or updates the instances that still refer to a deleted one by a ref with {@code
 * onDelete}. A deleted instance refers to nothing, so a cycle ends. The first delete works through
 * all those that follow from it, so a long chain needs no deep stack.
 */
final class CascadeStage {
  private CascadeStage() {}

  static void apply(Invocation command) {
    if (command.action().cascades().isEmpty()) {
      return;
    }
    List<Invocation> deletes = command.context().cascadingDeletes();
    deletes.add(command);
    if (deletes.size() > 1) {
      return;
    }
    // Deletes go first, so that no instance is updated only to be deleted.
    int cascaded = 0;
    int cleared = 0;
    while (cleared < deletes.size()) {
      if (cascaded < deletes.size()) {
        follow(command, deletes.get(cascaded++), false);
      } else {
        follow(command, deletes.get(cleared++), true);
      }
    }
    deletes.clear();
  }

  private static void follow(Invocation first, Invocation delete, boolean clears) {
    Workspace workspace = delete.workspace();
    for (Cascade cascade : delete.action().cascades()) {
      if (cascade.clears() != clears) {
        continue;
      }
      Entity entity = workspace.program().entity(cascade.entity());
      Field ref = entity.field(cascade.ref());
      for (InstanceTimeline referrer :
          workspace.referrers().all(delete.self().timeline(), entity, ref)) {
        // The command for an earlier referrer may have deleted or moved this one.
        if (delete.id().equals(requireNonNull(referrer.at(InstanceTimeline.NOW)).get(ref))) {
          run(first, cascade, ref, referrer.key().id());
        }
      }
    }
  }

  private static void run(Invocation first, Cascade cascade, Field ref, String id) {
    var call = new Decision.EvaluatedCall(cascade.call().action(), id, Json.object());
    Invocation command = ActionStage.startCall(first, cascade.call(), call);
    if (cascade.clears()) {
      command.clear(ref);
    }
    Decider.run(command);
  }
}
