package dev.docket.internal.web.mcp;

import dev.docket.discovery.EntityEntry;
import dev.docket.discovery.Manifest;
import dev.docket.internal.json.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Summarizes a caller's capabilities at two levels of detail, since the whole of a large program
 * would fill an agent's context.
 */
final class CapabilitiesSummary {
  private CapabilitiesSummary() {}

  /** Only the names of the entities, projections and actions. */
  static JsonNode ofAll(Manifest allowed) {
    ObjectNode outline =
        Json.tree(allowed).asObject().retain("blueprint", "revision", "timeZone", "actor");
    ArrayNode entities = outline.putArray("entities");
    for (EntityEntry entity : allowed.entities()) {
      ObjectNode entry =
          entities.addObject().put("entity", entity.entity()).put("label", entity.label());
      ArrayNode projections = entry.putArray("projections");
      allowed.projections().stream()
          .filter(projection -> projection.entity().equals(entity.entity()))
          .forEach(projection -> projections.add(projection.projection()));
      ArrayNode actions = entry.putArray("actions");
      allowed.actions().stream()
          .filter(action -> action.entity().equals(entity.entity()))
          .forEach(action -> actions.add(action.action()));
    }
    return outline;
  }

  /** All that is needed to read and change one entity. */
  static JsonNode ofEntity(Manifest allowed, String entity) {
    ObjectNode outline =
        Json.tree(allowed)
            .asObject()
            .retain("revision", "modules", "entities", "projections", "actions");
    for (String list : List.of("entities", "projections")) {
      outline
          .withArrayProperty(list)
          .removeIf(entry -> !entry.path("entity").asString().equals(entity));
    }
    outline
        .withArrayProperty("modules")
        .removeIf(module -> !entity.startsWith(module.path("module").asString() + "."));
    return outline;
  }
}
