package dev.docket.internal.action.decision.pipeline;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.decision.workspace.InstanceView;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds out whether an invariant reads a value that an erasure took away. */
final class ErasedValues {
  private ErasedValues() {}

  static boolean areRead(EffectiveBlueprint program, Check invariant, EvaluationScope scope) {
    var self = (InstanceView) requireNonNull(scope.variable("self"));
    return invariant.condition().pathsFrom("self").stream()
        .filter(path -> program.personal().isPersonal(self.timeline().entity(), path))
        .anyMatch(path -> isErased(self, path));
  }

  private static boolean isErased(@Nullable Object holder, List<String> path) {
    if (holder instanceof List<?> members) {
      return members.stream().anyMatch(member -> isErased(member, path));
    }
    return holder instanceof Struct struct
        && !path.isEmpty()
        && (struct.isErased(path.get(0))
            || isErased(struct.field(path.get(0)), path.subList(1, path.size())));
  }
}
