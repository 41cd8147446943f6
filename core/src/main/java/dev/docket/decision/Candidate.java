package dev.docket.decision;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Field;
import dev.docket.blueprint.FieldType;
import dev.docket.expression.LanguageVersion;
import dev.docket.expression.Scope;
import dev.docket.expression.UnicodeText;
import dev.docket.state.Computed;
import dev.docket.state.Row;
import org.jspecify.annotations.Nullable;

/**
 * Builds the row that a create's checks read as {@code self}, from the input, the defaults and the
 * initial values.
 */
final class Candidate {
  private Candidate() {}

  static void propose(Invocation command) {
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
    var draft = new Row(entity, command.id(), 1, Row.UNBORN + workspace.moment(), false, values);
    Timeline timeline = workspace.timeline(entity, command.id());
    command.actOn(InstanceView.proposed(workspace, timeline, draft));
    for (Field field : entity.slots()) {
      if (field.initial() != null) {
        Scope scope = Binding.params(command, entity, field.facet());
        values[field.slot()] =
            WriteStage.evaluate(command, field, field.token(), field.initial(), scope);
      }
    }
    // A derived field may depend on a value that `set` has not written yet. It is absent here, and
    // the write stage computes it again and refuses if it still fails.
    Row candidate =
        new Computed(workspace.program(), command.language(), (field, cause) -> {}).derive(draft);
    command.actOn(InstanceView.proposed(workspace, timeline, candidate));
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
