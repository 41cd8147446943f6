package dev.docket.internal.projection.engine;

import static java.util.Objects.requireNonNull;

import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The read models that the writer updates in the log's transaction: the catalog in force, and a
 * projector for each. Only the writer's thread may use this.
 */
public final class WriterReadModels {
  private final List<ReadModel<?>> models;
  private final ProgramCache programs;
  private final Set<String> handledTypes;
  private final Map<String, Projector> byName = new HashMap<>();
  private final SpeculationPolicy speculation;
  private final DecisionStopwatch stopwatch = new DecisionStopwatch();
  private ProjectorSet projectors = new ProjectorSet();

  /** Those of the read models that {@linkplain ReadModel#mayTrail may trail}, and the others. */
  private ProjectorSet trailing = new ProjectorSet();

  private ProjectorSet prompt = new ProjectorSet();
  private @Nullable Backlog backlog;
  private List<ReadModel<?>> serving;
  private @Nullable Session session;
  private volatile Program lastProgram = Program.NONE;

  /** Events that the trailing tables lack, and that their projectors have not been given. */
  private record Backlog(long after, long upTo) {}

  private record Session(DSLContext sql, LogReader log, ReadModelCatalog catalog) {}

  public WriterReadModels(
      List<ReadModel<?>> models, ProgramCache programs, SpeculationPolicy speculation) {
    this.speculation = speculation;
    this.models = models;
    serving = models;
    this.programs = programs;
    handledTypes =
        LogFormat.CODEC.namesOf(models.stream().flatMap(model -> model.events().stream()).toList());
  }

  /** Those of all formats. */
  public List<ReadModel<?>> models() {
    return models;
  }

  public SpeculationPolicy speculation() {
    return speculation;
  }

  public DecisionStopwatch stopwatch() {
    return stopwatch;
  }

  /** Loads the catalog, unless the cached one has this epoch. The log's head must be locked. */
  public void open(DSLContext sql, LogReader log, long epoch) {
    if (session == null || session.catalog().epoch() != epoch) {
      use(new Session(sql, log, ReadModelCatalog.load(sql, log, epoch, programs.latest(log))));
    }
  }

  public ReadModelCatalog catalog() {
    return session().catalog();
  }

  public Program program() {
    return catalog().program();
  }

  /** The program that the writer used last. Any thread may ask. */
  public Program lastProgram() {
    return lastProgram;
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
  public <K extends Projector> K projector(ReadModel<K> model) {
    if (model.mayTrail()) {
      catchUp();
    }
    return (K) requireNonNull(byName.get(model.name()), model.name());
  }

  /**
   * Fails unless every read model has a projector, since an event would otherwise be missing from
   * some tables.
   */
  public void requireProjectors() {
    if (byName.size() < serving.size()) {
      List<String> others =
          serving.stream().map(ReadModel::name).filter(name -> !byName.containsKey(name)).toList();
      String message =
          "The projections %s are not as this Docket keeps them. Start it again, or upgrade it.";
      throw new StoreUnavailableException(message.formatted(others), null);
    }
  }

  /**
   * The reason why this Docket may not write, if the catalog names a read model that it has no code
   * for.
   */
  public Optional<String> unknownModelIn(ReadModelCatalog catalog) {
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

  public void apply(LoggedEvent event) {
    requireProjectors();
    catchUp();
    projectors.apply(event);
  }

  /** See {@link Projector#readAhead}. */
  public void readAhead(List<LogEntry> entries) {
    catchUp();
    projectors.readAhead(entries);
  }

  /** Whether any projector takes events of this stored type. */
  public boolean handles(String type) {
    return handledTypes.contains(type);
  }

  public void applyToCaches(LoggedEvent event) {
    projectors.applyToCache(event);
  }

  /** Brings all tables up to the batch's last event. */
  public void flush() {
    catchUp();
    projectors.flush();
  }

  /** Writes what is pending. The trailing tables are left out unless wanted. */
  public void endBatch(boolean withTrailing) {
    (withTrailing ? projectors : prompt).flush();
  }

  /** Whether the trailing tables' writes can wait for a later batch. */
  public boolean mayWriteBehind() {
    return !trailing.needsFlush();
  }

  /**
   * Notes events that another writer left out of the trailing tables. They are applied only when
   * needed, so that a rebuild can replace tables that are beyond catching up.
   */
  public void setBacklog(long after, long upTo) {
    backlog = new Backlog(after, upTo);
  }

  public boolean hasBacklog() {
    return backlog != null;
  }

  /** Gives the projectors any backlog. It stays while one of them is missing. */
  public void catchUp() {
    Backlog missed = backlog;
    if (missed != null && trailingNames().allMatch(byName::containsKey)) {
      trailing.over(log()).withoutFlush(missed.after(), missed.upTo());
      backlog = null;
    }
  }

  /** Drops all that is cached or waiting to be written. */
  public void discard() {
    backlog = null;
    dropProjectors();
  }

  private void dropProjectors() {
    session = null;
    byName.clear();
    projectors = new ProjectorSet();
    trailing = new ProjectorSet();
    prompt = new ProjectorSet();
  }

  /** Puts a program and new read model versions in force, as part of this batch. */
  public void install(Program program, Map<String, ReadModelCatalog.Pointer> moved) {
    if (trailingNames().allMatch(moved::containsKey)) {
      backlog = null;
    }
    flush();
    use(new Session(sql(), log(), catalog().advance(sql(), program, moved)));
  }

  /**
   * Notes in the catalog that the log is prepared for a deployment, or with null that it is not.
   */
  public void prepare(ReadModelCatalog.@Nullable Prepared prepared) {
    flush();
    use(new Session(sql(), log(), catalog().prepare(sql(), prepared)));
  }

  /** Changes to the read models of the newest format, with the new versions that they need. */
  public void raiseFormat(Map<String, ReadModelCatalog.Pointer> moved) {
    flush();
    ReadModelCatalog raised =
        catalog()
            .advance(sql(), program(), moved)
            .raiseFormat(sql(), ReadModel.inFormat(models, LogFormat.VERSION));
    use(new Session(sql(), log(), raised));
  }

  private Stream<String> trailingNames() {
    return serving.stream().filter(ReadModel::mayTrail).map(ReadModel::name);
  }

  private Session session() {
    return requireNonNull(session, "No batch is open");
  }

  /**
   * Creates the projectors. A read model whose tables are missing or have another shape gets none:
   * a starting node rebuilds it before it takes requests.
   */
  private void use(Session next) {
    dropProjectors();
    unknownModelIn(next.catalog())
        .ifPresent(
            reason -> {
              throw new StoreUnavailableException(reason, null);
            });
    session = next;
    lastProgram = next.catalog().program();

    serving = ReadModel.inFormat(models, next.catalog().format());
    for (ReadModel<?> model : serving) {
      Optional<ReadModelCatalog.Pointer> pointer = next.catalog().servingPointer(model);
      if (pointer.isPresent()) {
        ReadModelVersion version = pointer.get().version();
        Projector projector =
            pointer.get().isFormat1()
                ? model.format1Projector(next.sql(), version, program())
                : model.projector(next.sql(), version, program());
        byName.put(model.name(), projector);
        projectors.add(model.events(), projector);
        (model.mayTrail() ? trailing : prompt).add(model.events(), projector);
      }
    }
  }
}
