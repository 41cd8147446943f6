package dev.docket.internal.deployment;

import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a new program with the one in force. It assigns the new program's entity and field ids,
 * and lists the values to migrate and the risks to check against the data before it is deployed.
 */
public final class SchemaEvolution {
  private final Program current;
  private final EffectiveBlueprint blueprint;
  private final @Nullable Rollback rollback;
  private final Map<String, Entity> predecessors;
  private final NameEvolution names;
  private final DataLossRisks risks;
  private final Map<Integer, List<FieldMigration>> migrations = new TreeMap<>();
  private final Program next;
  private int nextId;

  public SchemaEvolution(Program current, EffectiveBlueprint blueprint) {
    this(current, blueprint, null);
  }

  /** Refuses a {@code migrate} that does not compile, and a rollback that cannot be made. */
  public SchemaEvolution(
      Program current, EffectiveBlueprint blueprint, @Nullable Rollback rollback) {
    this.current = current;
    this.blueprint = blueprint;
    this.rollback = rollback;
    risks = new DataLossRisks(current.blueprint().personal(), blueprint.retired());
    nextId = current.layout().nextId();
    names = new NameEvolution(current, blueprint, rollback == null ? null : rollback.target());
    predecessors = rollback == null ? names.entities() : rollback.predecessors();
    Map<String, IdLayout.EntityIds> entities = new TreeMap<>();
    new TreeMap<>(blueprint.entities())
        .forEach((name, entity) -> entities.put(name, assignIds(entity, predecessors.get(name))));
    dropped(current.blueprint().entities(), predecessors, Entity::name)
        .forEach(old -> risks.droppedEntity(old, names.retiredName(old), rollback != null));

    next =
        new Program(
            current.generation() + 1,
            blueprint,
            new IdLayout(
                entities,
                nextId,
                names.tables(entities),
                rollback == null ? null : rollback.generation()));
  }

  public Program current() {
    return current;
  }

  public Program next() {
    return next;
  }

  public Optional<Rollback> rollback() {
    return Optional.ofNullable(rollback);
  }

  /** By entity id. Each entity's freezes come last. */
  public Map<Integer, List<FieldMigration>> migrations() {
    return migrations;
  }

  /**
   * Names the migration. Another attempt to deploy the same program, with the same ids, has the
   * same name, and so can use the values that this one leaves in the log.
   */
  public String migrationId() {
    return CanonicalJson.digest(
            Json.array().add(blueprint.revision()).add(Json.tree(next.layout().entities())))
        .substring(0, 32);
  }

  /** The next program, with the migration as the source of its migrated fields' values. */
  public Program nextWithMigration() {
    Set<Integer> filled = new HashSet<>();
    migrations.forEach(
        (entity, own) -> {
          EntityCodec codec = next.codec(entity).orElseThrow();
          own.stream()
              .flatMap(
                  each ->
                      each instanceof FieldMigration.Frozen frozen
                          ? Stream.of(frozen.freeze().flag(), frozen.freeze().kept())
                          : Stream.of(each.field().name()))
              .forEach(name -> filled.add(codec.fieldId(codec.entity().field(name))));
        });
    String migration = migrationId();
    return new Program(
        next.generation(),
        blueprint,
        next.layout().withFields(id -> filled.contains(id.id()) ? id.filledBy(migration) : id));
  }

  public List<DataLossRisk> risks() {
    return risks.all();
  }

  DataLossRisks collectedRisks() {
    return risks;
  }

  NameEvolution names() {
    return names;
  }

  MigrationCompiler compiler() {
    return new MigrationCompiler(current.blueprint(), blueprint);
  }

  int takeId() {
    return nextId++;
  }

  /** The current program's entities, by the names that they have in the next. */
  Map<String, Entity> predecessors() {
    return predecessors;
  }

  /** The old declarations that are no predecessor of a new one. */
  private static <T> Stream<T> dropped(
      Map<String, T> before, Map<String, T> predecessors, Function<T, String> name) {
    Set<String> kept = predecessors.values().stream().map(name).collect(Collectors.toSet());
    return before.values().stream().filter(old -> !kept.contains(name.apply(old)));
  }

  private IdLayout.EntityIds assignIds(Entity entity, @Nullable Entity old) {
    EntityCodec was = old == null ? null : current.codec(old);
    var fields = new FieldEvolution(this, entity, was);
    int id;
    if (rollback == null) {
      id = was == null ? takeId() : was.id();
      fields.evolveByName();
    } else {
      id = rollback.target().codec(entity).id();
      rollback.evolve(entity, fields);
    }
    if (was != null) {
      fields.dropped().forEach(field -> risks.droppedField(was, field, entity, rollback != null));
    }
    if (!fields.migrations().isEmpty()) {
      migrations.put(id, fields.migrations());
    }
    return new IdLayout.EntityIds(id, fields.ids());
  }
}
