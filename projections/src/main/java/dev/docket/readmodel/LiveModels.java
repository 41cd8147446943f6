package dev.docket.readmodel;

import static java.util.Objects.requireNonNull;

import dev.docket.deployment.Program;
import dev.docket.error.StoreUnavailableException;
import dev.docket.format.Format;
import dev.docket.json.Json;
import dev.docket.log.LogReader;
import dev.docket.log.Recorded;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The read models that the writer updates in the log's transaction: the catalog in force, and a
 * projector for each. Only the writer's thread may use this.
 */
public final class LiveModels {
  private final List<ReadModel<?>> models;
  private final Programs programs;
  private final Set<String> followed;
  private final Map<String, Keeper> keepers = new LinkedHashMap<>();
  private final Map<Class<?>, List<Keeper>> byEvent = new HashMap<>();
  private final Foresight foresight;
  private @Nullable Session session;

  private record Session(DSLContext sql, LogReader log, Catalog catalog) {}

  public LiveModels(List<ReadModel<?>> models, Programs programs, Foresight foresight) {
    this.foresight = foresight;
    this.models = models;
    this.programs = programs;
    followed =
        Format.CODEC.namesOf(models.stream().flatMap(model -> model.events().stream()).toList());
  }

  public List<ReadModel<?>> models() {
    return models;
  }

  public Foresight foresight() {
    return foresight;
  }

  /** Loads the catalog, unless the cached one has this epoch. The log's head must be locked. */
  public void open(DSLContext sql, LogReader log, long epoch) {
    if (session == null || session.catalog().epoch() != epoch) {
      use(new Session(sql, log, Catalog.load(sql, epoch, programs.latest(log))));
    }
  }

  public Catalog catalog() {
    return session().catalog();
  }

  public Program program() {
    return catalog().program();
  }

  /** The writer's connection. */
  public DSLContext sql() {
    return session().sql();
  }

  /** The log, with this batch's earlier events. */
  public LogReader log() {
    return session().log();
  }

  @SuppressWarnings("unchecked") // Each projector is stored under its model's name.
  public <K extends Keeper> K keeper(ReadModel<K> model) {
    return (K) requireNonNull(keepers.get(model.name()), model.name());
  }

  /**
   * Fails unless every read model has a projector, since an event would otherwise be missing from
   * some tables.
   */
  public void requireKeepers() {
    if (keepers.size() < models.size()) {
      throw new StoreUnavailableException(
          "The projections %s are not as this Docket keeps them. Start it again, or upgrade it."
              .formatted(
                  models.stream()
                      .map(ReadModel::name)
                      .filter(name -> !keepers.containsKey(name))
                      .toList()),
          null);
    }
  }

  /**
   * The reason why this Docket may not write, if the catalog names a read model that it has no code
   * for.
   */
  public Optional<String> unknownModelIn(Catalog catalog) {
    return catalog.pointers().keySet().stream()
        .filter(name -> models.stream().noneMatch(model -> model.name().equals(name)))
        .sorted()
        .findFirst()
        .map(
            name ->
                "The store has the projection "
                    + Json.text(name)
                    + ", which this Docket cannot keep. Upgrade Docket.");
  }

  public void apply(Recorded event) {
    requireKeepers();
    byEvent
        .getOrDefault(event.payload().getClass(), List.of())
        .forEach(keeper -> keeper.apply(event));
  }

  /** Whether any projector takes events of this stored type. */
  public boolean follows(String type) {
    return followed.contains(type);
  }

  public void follow(Recorded event) {
    byEvent
        .getOrDefault(event.payload().getClass(), List.of())
        .forEach(keeper -> keeper.follow(event));
  }

  public void flush() {
    keepers.values().forEach(Keeper::flush);
  }

  /** Drops all that is cached or waiting to be written. */
  public void discard() {
    session = null;
    keepers.clear();
    byEvent.clear();
  }

  /** Puts a program and new read model versions in force, as part of this batch. */
  public void install(Program program, Map<String, Catalog.Pointer> moved) {
    flush();
    use(new Session(sql(), log(), catalog().advance(sql(), program, moved)));
  }

  private Session session() {
    return requireNonNull(session, "No batch is open");
  }

  /**
   * Creates the projectors. A read model whose tables are missing or have another shape gets none:
   * a starting node rebuilds it before it takes requests.
   */
  private void use(Session next) {
    discard();
    unknownModelIn(next.catalog())
        .ifPresent(
            reason -> {
              throw new StoreUnavailableException(reason, null);
            });
    session = next;
    Program program = next.catalog().program();
    for (ReadModel<?> model : models) {
      Catalog.Pointer pointer = next.catalog().pointers().get(model.name());
      if (pointer != null && pointer.shape().equals(model.shape(program))) {
        Keeper keeper = model.keeper(next.sql(), pointer.edition(), program);
        keepers.put(model.name(), keeper);
        model
            .events()
            .forEach(event -> byEvent.computeIfAbsent(event, key -> new ArrayList<>()).add(keeper));
      }
    }
  }
}
