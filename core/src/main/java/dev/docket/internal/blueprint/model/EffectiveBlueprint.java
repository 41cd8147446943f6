package dev.docket.internal.blueprint.model;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.FunctionTable;
import dev.docket.internal.json.Json;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * A linked program.
 *
 * @param revision the SHA-256 of the canonical form
 * @param source the whole program as one JSON object, which links to this again
 * @param locale whose collation orders text
 * @param entities by full name, {@code module.entity}; retired ones are not here
 * @param actions by full name, {@code module.entity.facet.action}
 * @param inbound by token, {@code module.name}
 * @param schedules by full name, {@code module.name}
 * @param retired full names of entities ({@code module.entity}) and fields ({@code
 *     module.entity.field}) dropped on purpose
 */
public record EffectiveBlueprint(
    String name,
    String revision,
    JsonNode source,
    List<String> roles,
    ZoneId timeZone,
    Locale locale,
    Map<String, Object> config,
    Map<String, ModuleDeclaration> modules,
    Map<String, Entity> entities,
    Map<String, ActionDeclaration> actions,
    Map<String, InboundRoute> inbound,
    Map<String, Schedule> schedules,
    Set<String> retired,
    PersonalMarks personal,
    FunctionTable functions) {

  /** What is in force before the first deployment. */
  public static final EffectiveBlueprint EMPTY =
      new EffectiveBlueprint(
          "",
          "",
          Json.object(),
          List.of(),
          ZoneOffset.UTC,
          Locale.ROOT,
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          Set.of(),
          PersonalMarks.NONE,
          FunctionTable.NONE);

  /** Whether any entity can be the subject of an erasure. */
  public boolean hasSubjects() {
    return !personal.declared().values().isEmpty() || !personal.declared().retired().isEmpty();
  }

  /** An entity that another declaration names, which linking has shown to exist. */
  public Entity entity(String name) {
    return requireNonNull(entities.get(name), name);
  }
}
