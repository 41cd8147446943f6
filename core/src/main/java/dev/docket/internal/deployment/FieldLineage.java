package dev.docket.internal.deployment;

import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Maps the fields of an earlier program to those of a later one, across changes of name, type and
 * id.
 *
 * @param byEntity by entity id, for each entity that both have
 */
public record FieldLineage(Program earlier, Program later, Map<Integer, List<Link>> byEntity) {
  /** One field, as each of the programs has it. */
  public record Link(Field was, Field is) {}

  /** The lineage between a program and itself or its direct successor. */
  public static FieldLineage between(Program earlier, Program later) {
    Map<Integer, List<Link>> byEntity = new HashMap<>();
    for (Entity entity : later.blueprint().entities().values()) {
      earlier
          .codec(later.codec(entity).id())
          .ifPresent(old -> byEntity.put(old.id(), links(old.entity(), entity)));
    }
    return new FieldLineage(earlier, later, byEntity);
  }

  public List<Link> links(int entityId) {
    return byEntity.getOrDefault(entityId, List.of());
  }

  /** Composes this lineage with one that starts where it ends. */
  public FieldLineage andThen(FieldLineage next) {
    Map<Integer, List<Link>> joined = new HashMap<>();
    byEntity.forEach(
        (entity, links) -> {
          Map<String, Field> origins = new HashMap<>();
          links.forEach(link -> origins.put(link.is().name(), link.was()));
          for (Link link : next.links(entity)) {
            Field origin = origins.get(link.was().name());
            if (origin != null) {
              joined
                  .computeIfAbsent(entity, id -> new ArrayList<>())
                  .add(new Link(origin, link.is()));
            }
          }
        });
    return new FieldLineage(earlier, next.later(), joined);
  }

  private static List<Link> links(Entity old, Entity entity) {
    List<Link> links = new ArrayList<>();
    Map<String, Field> origins =
        RenameResolver.predecessors(old.fields(), entity.fields(), Field::renamedFrom);
    for (Field field : entity.slots()) {
      Field was = origins.get(field.name());
      if (was != null) {
        links.add(new Link(was, field));
      }
    }
    return links;
  }
}
