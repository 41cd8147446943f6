package dev.docket.internal.action.decision.pipeline;

import dev.docket.blueprint.UniqueKey;
import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.Remedy;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.StageRefusal;
import dev.docket.internal.action.decision.workspace.InstanceTimeline;
import dev.docket.internal.action.state.UniqueKeyDigest;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks that a new id was never used, and that no two live instances share a unique value. */
final class UniquenessStage {
  private UniquenessStage() {}

  static void checkId(Invocation command, InstanceTimeline timeline) {
    if (command.workspace().load(timeline).at(InstanceTimeline.NOW) != null) {
      Entity entity = command.entity();
      var violation =
          new FieldViolation(
              "id", entity.name(), "Another " + entity.label() + " has, or once had, this id.");
      throw command.refuse(
          Stage.UNIQUENESS, violation.problem(ErrorCode.UNIQUE_VIOLATION, command.isDirect()));
    }
  }

  /** Releases the unique values that a write replaced, and claims its new ones. */
  static void check(Invocation command, InstanceTimeline.Entry entry) {
    Row before = entry.before();
    Row after = entry.after();
    Entity entity = after.entity();
    for (UniqueKey key : entity.uniqueKeys()) {
      if (before != null && sameValues(key, before, after)) {
        continue;
      }
      String was = before == null ? null : UniqueKeyDigest.digest(before, key, command.language());
      String is = UniqueKeyDigest.digest(after, key, command.language());
      // Respelling its own value claims nothing, even if an older instance has the same digest.
      if (Objects.equals(was, is) && command.language().isAtLeast(LanguageVersion.V2)) {
        continue;
      }
      if (was != null) {
        command.workspace().release(entity, key, was);
      }
      if (is != null) {
        if (!command.workspace().claim(entity, key, is, after.id())) {
          throw taken(command, key, after);
        }
        command.pass(Stage.UNIQUENESS, key.token());
      }
    }
  }

  private static boolean sameValues(UniqueKey key, Row before, Row after) {
    for (String name : key.fields()) {
      Field field = after.entity().field(name);
      if (!Objects.equals(before.get(field), after.get(field))) {
        return false;
      }
    }
    return true;
  }

  private static StageRefusal taken(Invocation command, UniqueKey key, Row row) {
    Entity entity = row.entity();
    String message =
        "Another " + entity.label() + " has the same " + String.join(" and ", key.fields()) + ".";
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    key.fields().forEach(name -> values.put("self." + name, row.get(entity.field(name))));
    List<FieldViolation> violations =
        key.fields().stream().map(name -> new FieldViolation(name, key.token(), message)).toList();
    List<Remedy> remedies =
        violations.stream()
            .filter(
                violation ->
                    command.isDirect() && command.action().inputs().containsKey(violation.field()))
            .map(FieldViolation::remedy)
            .toList();
    Problem problem =
        FieldViolation.problem(ErrorCode.UNIQUE_VIOLATION, message, violations, false)
            .withRemedies(remedies);
    return command.refuse(Stage.UNIQUENESS, Stage.UNIQUENESS.condition(), values, problem);
  }
}
