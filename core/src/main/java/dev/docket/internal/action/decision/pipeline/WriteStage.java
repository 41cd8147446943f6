package dev.docket.internal.action.decision.pipeline;

import static java.util.Objects.requireNonNull;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.context.CheckEvaluator;
import dev.docket.internal.action.decision.context.DecisionContext;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.ScopeBinding;
import dev.docket.internal.action.decision.workspace.InstanceTimeline;
import dev.docket.internal.action.decision.workspace.InstanceView;
import dev.docket.internal.action.decision.workspace.Workspace;
import dev.docket.internal.action.state.ComputedFields;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValueConverter;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.PersonalMarks;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.JsonWeight;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes the command's instance, if anything changes, and checks the write against the fields'
 * constraints.
 */
final class WriteStage {
  private WriteStage() {}

  static void apply(Invocation command) {
    Workspace workspace = command.workspace();
    InstanceTimeline timeline = command.self().timeline();
    Row current = command.self().row();
    Row before = command.is(ActionDeclaration.Kind.CREATE) ? null : current;
    Row after =
        command.is(ActionDeclaration.Kind.DELETE)
            ? Row.tombstone(
                command.entity(), current.id(), current.version() + 1, current.creationPosition())
            : current.with(before == null ? 1 : current.version() + 1, values(command, current));
    boolean erases = command.is(ActionDeclaration.Kind.ERASE);
    if (!after.deleted() && !checkChanges(command, before, after) && !erases) {
      return;
    }
    if (before == null) {
      UniquenessStage.checkId(command, timeline);
    }
    int moment = workspace.moment();
    var computed =
        new ComputedFields(
            workspace.program(),
            command.language(),
            (field, cause) -> refuseUnderivable(command, field, cause));
    Row written = computed.write(workspace, before, computed.freeze(after));
    command.setSelf(
        current.deleted()
            ? InstanceView.proposed(workspace, timeline, written)
            : InstanceView.at(workspace, timeline, InstanceTimeline.NOW));
    if (command.is(ActionDeclaration.Kind.DELETE)) {
      ReferrerStage.schedule(command);
    }
    for (InstanceTimeline.Entry entry : workspace.writtenSince(moment)) {
      checkNotBlank(command, entry);
      UniquenessStage.check(command, entry);
      InvariantStage.schedule(command, entry);
    }
    addChange(command, new Decision.Change(command.action().name(), before, written, erases));
  }

  /** Copies the inputs of a {@code create} or {@code update} into the identity facet's fields. */
  static void copyInput(Invocation command, @Nullable Object[] values) {
    command
        .input()
        .values()
        .forEach(
            (name, value) -> {
              Field field = command.action().fieldOf(command.entity(), name);
              if (field != null) {
                values[field.slot()] =
                    value instanceof InstanceView instance ? instance.key().id() : value;
              }
            });
  }

  /** An expression's value as the field would store it. */
  static @Nullable Object evaluate(
      Invocation command, Field field, String token, Expression expression, EvaluationScope scope) {
    Object value = command.evaluator().evaluate(Stage.WRITES, token, expression, scope);
    try {
      return value instanceof String text
          ? storedText(command, field, text)
          : FieldValueConverter.convert(field.type(), value, command.language());
    } catch (InvalidValue invalid) {
      throw command.refuse(
          Stage.WRITES,
          expression.source(),
          Collections.singletonMap(expression.source(), value),
          violation(field, requireNonNull(invalid.getMessage())));
    }
  }

  /**
   * A ref is stored with its target's spelling of the id. Text that is equivalent to the stored
   * value keeps the stored spelling.
   */
  private static @Nullable Object storedText(Invocation command, Field field, String text) {
    Workspace workspace = command.workspace();
    if (field.type() instanceof FieldType.Ref ref) {
      String id = workspace.resolveId(workspace.program().entity(ref.to()), text);
      return FieldValueConverter.convert(ref, id, command.language());
    }
    Object value = FieldValueConverter.convert(field.type(), text, command.language());
    return value instanceof String composed
            && command.language().isAtLeast(LanguageVersion.V2)
            && command.self().row().get(field) instanceof String stored
            && UnicodeText.equivalent(stored, composed)
        ? stored
        : value;
  }

  private static @Nullable Object[] values(Invocation command, Row current) {
    ActionDeclaration action = command.action();
    Entity entity = command.entity();
    @Nullable Object[] values = current.values();
    for (Field field : entity.slots()) {
      if (erases(command, field)) {
        values[field.slot()] = null;
      }
    }
    if (current.deleted() || command.repeatsErasure()) {
      return values;
    }
    if (command.is(ActionDeclaration.Kind.UPDATE)) {
      copyInput(command, values);
    }
    for (Map.Entry<String, Expression> set : action.set().entrySet()) {
      Field field = entity.field(set.getKey());
      values[field.slot()] = evaluate(command, field, field.token(), set.getValue(), command);
    }
    Field cleared = command.cleared();
    if (cleared != null) {
      values[cleared.slot()] = null;
    }
    if (action.to() != null) {
      values[action.lifecycle(entity).slot()] = action.to();
    }
    return values;
  }

  /**
   * Values that other instances hold for the subject are erased by the redaction of their events.
   */
  private static boolean erases(Invocation command, Field field) {
    return command.is(ActionDeclaration.Kind.ERASE)
        && field.isStored()
        && command
            .workspace()
            .program()
            .personal()
            .subjects(command.entity(), field)
            .contains(PersonalMarks.SELF);
  }

  /** Checks each stored field that changes, and returns whether any does. */
  private static boolean checkChanges(Invocation command, @Nullable Row before, Row after) {
    boolean changed = before == null;
    for (Field field : after.entity().slots()) {
      Object value = after.get(field);
      if (!field.isStored()
          || erases(command, field)
          || (before != null && Objects.equals(before.get(field), value))) {
        continue;
      }
      changed = true;
      if (value == null && field.required()) {
        throw command.refuse(Stage.WRITES, violation(field, "is required"));
      }
      if ((field.immutable() || command.action().imports())
          && before != null
          && before.get(field) != null) {
        throw command.refuse(Stage.WRITES, violation(field, "cannot be changed"));
      }
      if (field.type() instanceof FieldType.ListOf list && value instanceof List<?> items) {
        checkList(command, field, list, items);
      }
      if (field.type() instanceof FieldType.Ref ref && value instanceof String id) {
        checkReference(command, field, ref, id);
      }
    }
    return changed;
  }

  /** An input's list may be longer than a field's. */
  private static void checkList(
      Invocation command, Field field, FieldType.ListOf type, List<?> items) {
    try {
      FieldConstraints.checkList(type, items);
    } catch (InvalidValue invalid) {
      throw command.refuse(Stage.WRITES, violation(field, requireNonNull(invalid.getMessage())));
    }
  }

  /** Blank text that is stored already may stay, and a program may give it as a default. */
  private static void checkNotBlank(Invocation command, InstanceTimeline.Entry entry) {
    if (!command.language().isAtLeast(LanguageVersion.V2)) {
      return;
    }
    for (Field field : entry.after().entity().slots()) {
      if (field.required()
          && field.type() instanceof FieldType.Text
          && entry.after().get(field) instanceof String text
          && UnicodeText.isBlank(text)
          && !text.equals(
              entry.before() == null ? field.defaultValue() : entry.before().get(field))) {
        throw command.refuse(Stage.WRITES, violation(field, PayloadReader.BLANK));
      }
    }
  }

  private static void checkReference(
      Invocation command, Field field, FieldType.Ref ref, String id) {
    Workspace workspace = command.workspace();
    InstanceTimeline target = workspace.timeline(workspace.program().entity(ref.to()), id);
    boolean itself = target.equals(command.self().timeline());
    if (!itself && !workspace.exists(target)) {
      throw command.refuse(
          Stage.WRITES,
          ReferenceStage.missing(field.name(), field.token(), target.entity(), false));
    }
    if ((field.initial() != null && !command.action().imports())
        || command.action().set().containsKey(field.name())) {
      InstanceView named =
          itself ? command.self() : InstanceView.at(workspace, target, InstanceTimeline.NOW);
      AllowStage.checkRef(
          command,
          field.name(),
          field.token(),
          ref,
          named,
          ScopeBinding.params(command, command.entity(), field.facet()));
    }
  }

  private static void addChange(Invocation command, Decision.Change change) {
    DecisionContext context = command.context();
    if (context.builder().changes().size() >= context.maxWrites()) {
      throw new DecisionLimits.ExceededException(
          "The request needs more writes than its budget of " + context.maxWrites() + ".");
    }
    context.countOutput(weigh(change));
    context.builder().changes().add(change);
    context.trace().addWrite(command.evaluator().command(), change);
  }

  /**
   * The size of a change in the log, which holds the old and new value of each stored field that
   * changes.
   */
  private static long weigh(Decision.Change change) {
    long weight = 0;
    for (Field field : change.after().entity().slots()) {
      Object before = change.before() == null ? null : change.before().get(field);
      Object after = change.after().get(field);
      if (field.isStored() && !Objects.equals(before, after)) {
        weight += JsonWeight.PER_VALUE + FieldValues.length(before) + FieldValues.length(after);
      }
    }
    return weight;
  }

  private static void refuseUnderivable(Invocation command, Field field, String cause) {
    throw command.refuse(Stage.WRITES, CheckEvaluator.expressionFailed(field.token(), cause));
  }

  private static Problem violation(Field field, String rule) {
    return new FieldViolation(field.name(), field.token(), field.name() + " " + rule + ".")
        .problem(ErrorCode.INVARIANT_VIOLATED, false);
  }
}
