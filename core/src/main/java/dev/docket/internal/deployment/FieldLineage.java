package dev.docket.internal.deployment;

import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Maps the fields of an earlier program to those of a later one, across changes of name, type and
 * id.
 *
 * @param byEntity by entity id, for each entity that both have
 */
public record FieldLineage(Program earlier, Program later, Map<Integer, List<Link>> byEntity) {
  /** One field, as each of the programs has it. */
  public record Link(Field was, Field is, ChoiceMapping choices) {}

  /** The lineage between a program and itself or its direct successor. */
  public static FieldLineage between(Program earlier, Program later) {
    Map<Integer, List<Link>> byEntity = new HashMap<>();
    for (Entity entity : later.blueprint().entities().values()) {
      earlier
          .codec(later.codec(entity).id())
          .ifPresent(
              old ->
                  byEntity.put(
                      old.id(), links(new Renames(earlier, later), old, later.codec(entity))));
    }
    return new FieldLineage(earlier, later, byEntity);
  }

  public List<Link> links(int entityId) {
    return byEntity.getOrDefault(entityId, List.of());
  }

  /** Whether each of the later program's fields that the other links is linked here too. */
  public boolean covers(FieldLineage other) {
    return other.byEntity.entrySet().stream()
        .allMatch(
            entity ->
                links(entity.getKey()).stream()
                    .map(link -> link.is().name())
                    .toList()
                    .containsAll(
                        entity.getValue().stream().map(link -> link.is().name()).toList()));
  }

  /**
   * Composes this lineage with one that starts where it ends. A field that was retired and came
   * back in between is found by its id.
   */
  public FieldLineage andThen(FieldLineage next) {
    Map<Integer, List<Link>> joined = new HashMap<>();
    for (Entity entity : next.later().blueprint().entities().values()) {
      EntityCodec now = next.later().codec(entity);
      Map<String, Field> first = new HashMap<>();
      links(now.id()).forEach(link -> first.put(link.is().name(), link.was()));
      Map<String, Field> origins = new HashMap<>();
      next.links(now.id()).stream()
          .filter(link -> first.containsKey(link.was().name()))
          .forEach(link -> origins.put(link.is().name(), first.get(link.was().name())));
      earlier
          .codec(now.id())
          .ifPresent(
              old ->
                  joined.put(
                      old.id(), links(new Renames(earlier, next.later()), old, now, origins)));
    }
    return new FieldLineage(earlier, next.later(), joined);
  }

  private static List<Link> links(Renames renames, EntityCodec old, EntityCodec now) {
    return links(
        renames,
        old,
        now,
        RenameResolver.predecessors(
            old.entity().fields(), now.entity().fields(), Field::renamedFrom));
  }

  /** Ids decide. Names are for a field that took a new id and lists no former one. */
  private static List<Link> links(
      Renames renames, EntityCodec old, EntityCodec now, Map<String, Field> byName) {
    List<Link> links = new ArrayList<>();
    for (Field field : now.entity().slots()) {
      old.field(now.ids(field).firstId())
          .or(
              () ->
                  Optional.ofNullable(byName.get(field.name()))
                      .filter(was -> now.field(old.ids(was).firstId()).isEmpty()))
          .ifPresent(was -> links.add(new Link(was, field, renames.choices(old.entity(), was))));
    }
    return links;
  }
}
