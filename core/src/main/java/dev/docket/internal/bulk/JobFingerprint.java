package dev.docket.internal.bulk;

import dev.docket.bulk.BulkRequest;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.model.Lookups;
import dev.docket.internal.json.CanonicalJson;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Digests a caller's request, to tell its retry from another use of its key. The digest stays in
 * the log for ever and would confirm a guess, so values that may be personal are left out of it.
 */
public final class JobFingerprint {

  private JobFingerprint() {}

  public static String of(
      EffectiveBlueprint program, ActionDeclaration action, BulkRequest request) {
    ObjectNode json =
        request
            .toJson()
            .deepCopy()
            .remove(List.of("idempotencyKey", "resume"))
            .put("action", action.name());
    if (program.hasSubjects()) {
      json.put("search", json.has("search"));
      dropPersonal(program, program.entity(action.entity()), json.path("filter"));
      ObjectNode payload = json.withObjectProperty("payload");
      action
          .inputs()
          .forEach(
              (name, input) -> {
                if (payload.has(name) && mayBePersonal(program, action, input)) {
                  payload.putNull(name);
                }
              });
    }
    return CanonicalJson.digest(json);
  }

  /**
   * An input can reach a personal field, or find an instance by one, in an expression of its own
   * action or of one that follows.
   */
  private static boolean mayBePersonal(
      EffectiveBlueprint program, ActionDeclaration action, Input input) {
    Entity entity = program.entity(action.entity());
    return !(input.type() instanceof FieldType.Ref)
        && (!program.personal().subjects(input).isEmpty()
            || !input.members().isEmpty()
            || !action.then().isEmpty()
            || !action.effects().isEmpty()
            || Lookups.in(entity, action)
                .anyMatch(
                    key ->
                        program
                            .personal()
                            .isPersonal(program.entity(key.entity()), List.of(key.field())))
            || entity.slots().stream()
                .anyMatch(
                    field ->
                        action.valueOf(field) != null
                            && !program.personal().subjects(entity, field).isEmpty()));
  }

  private static void dropPersonal(EffectiveBlueprint program, Entity entity, JsonNode filter) {
    if (filter instanceof ObjectNode test && test.has("field")) {
      if (program
          .personal()
          .isPersonal(entity, List.of(test.path("field").asString().split("\\.", -1)))) {
        test.remove("value");
      }
    } else {
      CollectionField members = entity.collections().get(filter.path("any").asString(""));
      Entity tested = members == null ? entity : program.entity(members.of());
      filter.forEach(part -> dropPersonal(program, tested, part));
    }
  }
}
