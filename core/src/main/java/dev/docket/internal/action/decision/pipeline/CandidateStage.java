package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.ScopeBinding;
import dev.docket.internal.action.decision.workspace.InstanceTimeline;
import dev.docket.internal.action.decision.workspace.InstanceView;
import dev.docket.internal.action.decision.workspace.Workspace;
import dev.docket.internal.action.state.ComputedFields;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Freeze;
import dev.docket.internal.blueprint.model.Row;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds the row that a create's checks read as {@code self}, from the input, the defaults and the
 * initial values.
 */
final class CandidateStage {
  private CandidateStage() {}

  static void apply(Invocation command) {
    if (!command.is(ActionDeclaration.Kind.CREATE) || command.isProbe()) {
      return;
    }
    Entity entity = command.entity();
    Workspace workspace = command.workspace();
    @Nullable Object[] values = new Object[entity.fields().size()];
    for (Field field : entity.slots()) {
      values[field.slot()] = field.isStored() ? defaultOf(command, field) : null;
    }
    WriteStage.copyInput(command, values);
    // The draft shares the array, so each initial value sees those before it.
    long position = Row.PROVISIONAL_POSITION + workspace.moment();
    var draft = new Row(entity, command.id(), 1, position, false, values);
    InstanceTimeline timeline = workspace.timeline(entity, command.id());
    command.setSelf(InstanceView.proposed(workspace, timeline, draft));
    for (Field field : entity.slots()) {
      if (field.initial() != null && !command.input().values().containsKey(field.name())) {
        EvaluationScope scope = ScopeBinding.params(command, entity, field.facet());
        values[field.slot()] =
            WriteStage.evaluate(command, field, field.token(), field.initial(), scope);
      }
    }
    if (command.action().imports()) {
      keepFrozenValues(command, draft, values);
    }
    // A derived field may depend on a value that `set` has not written yet. It is absent here, and
    // the write stage computes it again and refuses if it still fails.
    Row candidate =
        new ComputedFields(workspace.program(), command.language(), (field, cause) -> {})
            .derive(draft);
    command.setSelf(InstanceView.proposed(workspace, timeline, candidate));
  }

  /**
   * An instance that arrives in a frozen state brings the value that it had then. Today's formula,
   * over members that are yet to come, would freeze a wrong one.
   */
  private static void keepFrozenValues(Invocation command, Row draft, @Nullable Object[] values) {
    Map<String, @Nullable Object> given = command.input().values();
    for (Field field : draft.entity().slots()) {
      Freeze freeze = field.freeze();
      if (freeze != null && freeze.isInState(draft)) {
        if (!given.containsKey(field.name())) {
          String message = field.name() + " is frozen in this state, so an import must give it.";
          throw command.refuse(
              Stage.PAYLOAD,
              new FieldViolation(field.name(), field.token(), message)
                  .problem(ErrorCode.PAYLOAD_INVALID, true));
        }
        freeze.set(draft.entity(), values, true, given.get(field.name()));
      }
    }
  }

  private static @Nullable Object defaultOf(Invocation command, Field field) {
    Object value = field.defaultValue();
    if (!(value instanceof String text) || !command.language().isAtLeast(LanguageVersion.V2)) {
      return value;
    }
    Workspace workspace = command.workspace();
    if (field.type() instanceof FieldType.Ref ref) {
      return workspace.resolveId(workspace.program().entity(ref.to()), text);
    }
    return field.type() instanceof FieldType.Text ? UnicodeText.compose(text) : text;
  }
}
