package dev.docket.decision;

import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Field;
import dev.docket.blueprint.UniqueKey;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.Remedy;
import dev.docket.expression.LanguageVersion;
import dev.docket.state.Row;
import dev.docket.state.UniqueValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks that a new id was never used, and that no two live instances share a unique value. */
final class UniquenessStage {
  private UniquenessStage() {}

  static void checkId(Invocation command, Timeline timeline) {
    if (command.workspace().load(timeline).at(Timeline.NOW) != null) {
      Entity entity = command.entity();
      var fault =
          new FieldFault(
              "id", entity.name(), "Another " + entity.label() + " has, or once had, this id.");
      throw command
          .examiner()
          .refuse(Stage.UNIQUENESS, fault.problem(ErrorCode.UNIQUE_VIOLATION, command.isDirect()));
    }
  }

  /** Releases the unique values that a write replaced, and claims its new ones. */
  static void check(Invocation command, Timeline.Entry entry) {
    Row before = entry.before();
    Row after = entry.after();
    Entity entity = after.entity();
    for (UniqueKey key : entity.uniqueKeys()) {
      if (before != null && sameValues(key, before, after)) {
        continue;
      }
      String was = before == null ? null : UniqueValue.digest(before, key, command.language());
      String is = UniqueValue.digest(after, key, command.language());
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
        command.examiner().pass(Stage.UNIQUENESS, key.token());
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

  private static Refusal taken(Invocation command, UniqueKey key, Row row) {
    Entity entity = row.entity();
    String message =
        "Another " + entity.label() + " has the same " + String.join(" and ", key.fields()) + ".";
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    key.fields().forEach(name -> values.put("self." + name, row.get(entity.field(name))));
    List<FieldFault> faults =
        key.fields().stream().map(name -> new FieldFault(name, key.token(), message)).toList();
    List<Remedy> remedies =
        faults.stream()
            .filter(
                fault -> command.isDirect() && command.action().inputs().containsKey(fault.field()))
            .map(FieldFault::remedy)
            .toList();
    Problem problem =
        FieldFault.problem(ErrorCode.UNIQUE_VIOLATION, message, faults, false)
            .withRemedies(remedies);
    return command
        .examiner()
        .refuse(Stage.UNIQUENESS, Stage.UNIQUENESS.condition(), values, problem);
  }
}
