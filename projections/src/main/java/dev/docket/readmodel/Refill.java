package dev.docket.readmodel;

import static java.util.Objects.requireNonNull;

import dev.docket.deployment.Program;
import dev.docket.error.ErrorCode;
import dev.docket.format.Format;
import dev.docket.log.LogReader;
import dev.docket.log.Recorded;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;
import org.jooq.exception.DataAccessException;

/**
 * New versions of some read models, while they are filled from the log. Until {@link #install}
 * commits, nothing reads them and the old versions stay in force.
 */
public final class Refill {
  /** At the swap, the writer itself applies at most about this many events. */
  private static final long SWAP_LAG = 2_000;

  private static final long EVENTS_PER_COMMIT = 50_000;

  private final Workshop workshop;
  private final Program program;
  private final Map<ReadModel<?>, Edition> editions = new LinkedHashMap<>();
  private final Map<String, Catalog.Pointer> pointers = new HashMap<>();
  private long position;

  Refill(Workshop workshop, List<ReadModel<?>> models, Program program, long firstEdition) {
    this.workshop = workshop;
    this.program = program;
    models.forEach(model -> editions.put(model, new Edition(firstEdition + editions.size())));
  }

  public Workshop workshop() {
    return workshop;
  }

  /** The last position that the new tables hold. */
  public long position() {
    return position;
  }

  public Edition edition(ReadModel<?> model) {
    return requireNonNull(pointers.get(model.name()), model.name()).edition();
  }

  void fill(Progress progress) {
    editions.forEach((model, edition) -> model.create(workshop.sql(), edition, program));
    workshop.commit();
    catchUp(progress);
    editions.forEach((model, edition) -> model.index(workshop.sql(), edition, program));
    Map<Edition, List<String>> tables = EditionTables.list(workshop.sql());
    editions.forEach(
        (model, edition) -> {
          List<String> own = tables.getOrDefault(edition, List.of());
          EditionTables.analyze(workshop.sql(), own);
          pointers.put(
              model.name(), new Catalog.Pointer(edition, model.shape(program), own.size()));
        });
    workshop.commit();
    catchUp(progress);
  }

  /**
   * Applies the log until little is left. This ends, because applying events is faster than
   * deciding and syncing them.
   */
  private void catchUp(Progress progress) {
    Map<ReadModel<?>, Keeper> keepers = keepers(workshop.sql());
    long head = workshop.log().head();
    do {
      advance(keepers, workshop.log().endOfUnit(Math.min(head, position + EVENTS_PER_COMMIT)));
      progress.reached(position, head);
      head = workshop.log().head();
    } while (head - position > SWAP_LAG);
  }

  /** Applies the log up to a position that ends a unit of work. */
  public void advance(long upTo) {
    advance(keepers(workshop.sql()), upTo);
  }

  private void advance(Map<ReadModel<?>, Keeper> keepers, long upTo) {
    do {
      long end = workshop.log().endOfStep(position, upTo);
      fold(keepers, workshop.log(), end);
      workshop.commit();
      position = end;
    } while (position < upTo);
  }

  /**
   * Refuses unless this rebuild still holds the rebuild lock. The writer calls it before it touches
   * the new tables: the lock ends with the job's connection, and its next holder drops these tables
   * and may reuse their names.
   */
  public void requireTurn() {
    try {
      workshop.sql().selectOne().fetch();
      workshop.commit();
    } catch (DataAccessException lost) {
      throw ErrorCode.STORE_UNAVAILABLE.refusal(
          "The connection that filled the new tables was lost, and nothing has changed. Try again.");
    }
  }

  /**
   * Applies the rest of the log, on the writer's thread. It runs no DDL, and may run again after a
   * rollback.
   */
  public void finish(LiveModels live) {
    fold(keepers(live.sql()), live.log(), live.log().head());
  }

  /** Puts the new versions in force, on the writer's thread, after {@link #finish}. */
  public void install(LiveModels live, Program inForce) {
    live.install(inForce, pointers);
  }

  private Map<ReadModel<?>, Keeper> keepers(DSLContext sql) {
    Map<ReadModel<?>, Keeper> keepers = new LinkedHashMap<>();
    editions.forEach((model, edition) -> keepers.put(model, model.keeper(sql, edition, program)));
    return keepers;
  }

  private void fold(Map<ReadModel<?>, Keeper> keepers, LogReader log, long upTo) {
    Map<Class<?>, List<Keeper>> byEvent = new HashMap<>();
    keepers.forEach(
        (model, keeper) ->
            model
                .events()
                .forEach(
                    event -> byEvent.computeIfAbsent(event, key -> new ArrayList<>()).add(keeper)));
    log.forEach(
        position,
        upTo,
        Format.CODEC.namesOf(byEvent.keySet()),
        entry -> {
          Recorded event = Format.CODEC.decode(entry);
          byEvent
              .getOrDefault(event.payload().getClass(), List.of())
              .forEach(keeper -> keeper.apply(event));
        });
    keepers.values().forEach(Keeper::flush);
  }
}
