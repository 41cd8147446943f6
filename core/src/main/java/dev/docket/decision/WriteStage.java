package dev.docket.decision;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Field;
import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Values;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.expression.Expression;
import dev.docket.expression.LanguageVersion;
import dev.docket.expression.Scope;
import dev.docket.expression.UnicodeText;
import dev.docket.json.Weight;
import dev.docket.state.Assignment;
import dev.docket.state.Computed;
import dev.docket.state.Row;
import java.util.Collections;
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
    Timeline timeline = command.self().timeline();
    Row current = command.self().row();
    Row before = command.is(ActionDeclaration.Kind.CREATE) ? null : current;
    Row after =
        command.is(ActionDeclaration.Kind.DELETE)
            ? Row.tombstone(command.entity(), current.id(), current.version() + 1, current.born())
            : current.with(before == null ? 1 : current.version() + 1, values(command, current));
    if (!after.deleted() && !checkChanges(command, before, after)) {
      return;
    }
    if (before == null) {
      UniquenessStage.checkId(command, timeline);
    }
    int moment = workspace.moment();
    Row written =
        new Computed(
                workspace.program(),
                command.language(),
                (field, cause) -> underivable(command, field, cause))
            .write(workspace, before, after);
    command.actOn(InstanceView.at(workspace, timeline, Timeline.NOW));
    if (after.deleted()) {
      ReferrerStage.deleted(command);
    }
    for (Timeline.Entry entry : workspace.writtenSince(moment)) {
      checkNotBlank(command, entry);
      UniquenessStage.check(command, entry);
      InvariantStage.unsettle(command, entry);
    }
    keep(command, new Decision.Change(command.action().name(), before, written));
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
      Invocation command, Field field, String token, Expression expression, Scope scope) {
    Object value = command.examiner().evaluate(Stage.WRITES, token, expression, scope);
    try {
      return value instanceof String text
          ? storedText(command, field, text)
          : Assignment.convert(field.type(), value, command.language());
    } catch (Values.Invalid invalid) {
      throw command
          .examiner()
          .refuse(
              Stage.WRITES,
              expression.source(),
              Collections.singletonMap(expression.source(), value),
              broken(field, requireNonNull(invalid.getMessage())));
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
      return Assignment.convert(ref, id, command.language());
    }
    Object value = Assignment.convert(field.type(), text, command.language());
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
    if (command.is(ActionDeclaration.Kind.UPDATE)) {
      copyInput(command, values);
    }
    for (Map.Entry<String, Expression> set : action.set().entrySet()) {
      Field field = entity.field(set.getKey());
      values[field.slot()] = evaluate(command, field, field.token(), set.getValue(), command);
    }
    if (action.to() != null) {
      values[action.lifecycle(entity).slot()] = action.to();
    }
    return values;
  }

  /** Checks each stored field that changes, and returns whether any does. */
  private static boolean checkChanges(Invocation command, @Nullable Row before, Row after) {
    boolean changed = before == null;
    for (Field field : after.entity().slots()) {
      Object value = after.get(field);
      if (!field.isStored() || (before != null && Objects.equals(before.get(field), value))) {
        continue;
      }
      changed = true;
      if (value == null && field.required()) {
        throw command.examiner().refuse(Stage.WRITES, broken(field, "is required"));
      }
      if (field.immutable() && before != null && before.get(field) != null) {
        throw command.examiner().refuse(Stage.WRITES, broken(field, "cannot be changed"));
      }
      if (field.type() instanceof FieldType.Ref ref && value instanceof String id) {
        checkReference(command, field, ref, id);
      }
    }
    return changed;
  }

  /** Blank text that is stored already may stay, and a program may give it as a default. */
  private static void checkNotBlank(Invocation command, Timeline.Entry entry) {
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
        throw command.examiner().refuse(Stage.WRITES, broken(field, PayloadReader.BLANK));
      }
    }
  }

  private static void checkReference(
      Invocation command, Field field, FieldType.Ref ref, String id) {
    Workspace workspace = command.workspace();
    Timeline target = workspace.timeline(workspace.program().entity(ref.to()), id);
    boolean itself = target.equals(command.self().timeline());
    if (!itself && !workspace.exists(target)) {
      throw command
          .examiner()
          .refuse(
              Stage.WRITES,
              ReferenceStage.missing(field.name(), field.token(), target.entity(), false));
    }
    if (field.initial() != null || command.action().set().containsKey(field.name())) {
      InstanceView named =
          itself ? command.self() : InstanceView.at(workspace, target, Timeline.NOW);
      AllowStage.checkNaming(
          command,
          field.name(),
          field.token(),
          ref,
          named,
          Binding.params(command, command.entity(), field.facet()));
    }
  }

  private static void keep(Invocation command, Decision.Change change) {
    Proceeding proceeding = command.proceeding();
    if (proceeding.outcome().changes().size() >= proceeding.maxWrites()) {
      throw new Limits.Exceeded(
          "The request needs more writes than its budget of " + proceeding.maxWrites() + ".");
    }
    proceeding.produce(weigh(change));
    proceeding.outcome().changes().add(change);
    proceeding.trace().wrote(command.examiner().command(), change);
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
        weight += Weight.PER_VALUE + length(before) + length(after);
      }
    }
    return weight;
  }

  private static long length(@Nullable Object value) {
    return value instanceof String text ? text.length() : 0;
  }

  private static void underivable(Invocation command, Field field, String cause) {
    throw command.examiner().refuse(Stage.WRITES, Examiner.expressionFailed(field.token(), cause));
  }

  private static Problem broken(Field field, String rule) {
    return new FieldFault(field.name(), field.token(), field.name() + " " + rule + ".")
        .problem(ErrorCode.INVARIANT_VIOLATED, false);
  }
}
