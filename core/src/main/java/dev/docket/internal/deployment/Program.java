package dev.docket.internal.deployment;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A linked program with the generation and the ids that its deployment gave it. */
public final class Program {
  /** The program in force before the first deployment. */
  public static final Program NONE = new Program(0, EffectiveBlueprint.EMPTY, IdLayout.EMPTY);

  private final long generation;
  private final EffectiveBlueprint blueprint;
  private final IdLayout layout;
  private final Map<String, EntityCodec> byName = new HashMap<>();
  private final Map<Integer, EntityCodec> byId = new HashMap<>();

  public Program(long generation, EffectiveBlueprint blueprint, IdLayout layout) {
    this.generation = generation;
    this.blueprint = blueprint;
    this.layout = layout;
    layout
        .entities()
        .forEach(
            (name, ids) -> {
              var codec = new EntityCodec(blueprint.entity(name), ids);
              byName.put(name, codec);
              byId.put(ids.id(), codec);
            });
  }

  public long generation() {
    return generation;
  }

  public EffectiveBlueprint blueprint() {
    return blueprint;
  }

  public IdLayout layout() {
    return layout;
  }

  public EntityCodec codec(Entity entity) {
    return requireNonNull(byName.get(entity.name()), entity.name());
  }

  /** Empty if the entity has been dropped, or is yet to be added. */
  public Optional<EntityCodec> codec(int entityId) {
    return Optional.ofNullable(byId.get(entityId));
  }
}
