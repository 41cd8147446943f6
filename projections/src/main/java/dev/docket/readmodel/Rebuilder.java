package dev.docket.readmodel;

import dev.docket.deployment.DeploymentRefusals;
import dev.docket.deployment.Program;
import dev.docket.error.ErrorCode;
import dev.docket.error.Faults;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.writer.Writer;
import dev.docket.writer.WriterCommand;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rebuilds the writer's read models while Docket serves. One rebuild runs at a time, across all
 * nodes.
 */
public final class Rebuilder {
  private static final Logger LOG = LoggerFactory.getLogger(Rebuilder.class);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration PATIENCE_AT_START = Duration.ofHours(1);

  private final Store store;
  private final Writer writer;
  private final LiveModels live;
  private volatile double filled = 1;

  private record Swap(Refill refill) implements WriterCommand<Long> {
    @Override
    public String tenant() {
      return "";
    }
  }

  public Rebuilder(Store store, Writer writer, LiveModels live) {
    this.store = store;
    this.writer = writer;
    this.live = live;
    writer.handle(
        Swap.class,
        swap -> {
          swap.refill().requireTurn();
          swap.refill().finish(live);
          swap.refill().install(live, live.program());
          return live.log().head();
        });
  }

  /**
   * Rebuilds each read model that is missing or has another shape, as after an upgrade or when
   * tables were dropped.
   */
  public void repair(Progress progress) {
    live.unknownModelIn(store.read(Snapshot::catalog))
        .ifPresent(
            reason -> {
              throw new StartupException(reason);
            });
    if (!store.read(this::broken).isEmpty()) {
      alone(
          PATIENCE_AT_START,
          workshop -> {
            List<ReadModel<?>> broken =
                store.read(this::broken); // Another node may have rebuilt them meanwhile.
            return broken.isEmpty() ? 0 : swap(workshop, broken, progress);
          });
    }
  }

  /** Returns the position at which the new tables took over. */
  public long rebuild(List<ReadModel<?>> models, Progress progress) {
    return alone(PATIENCE, workshop -> swap(workshop, models, progress));
  }

  /**
   * Rebuilds read models for a program that is to follow a generation, and hands the rebuild to
   * {@code finish}. The new tables are dropped unless that installs them.
   */
  public <T> T refill(
      List<ReadModel<?>> models, Program program, long follows, Function<Refill, T> finish) {
    return alone(
        PATIENCE,
        workshop -> {
          // A deployment that held the lock before this one may have assigned the program's new
          // ids to other fields.
          DeploymentRefusals.requireGeneration(follows, store.read(Snapshot::program).generation());
          return finish.apply(fill(workshop, models, program, Progress.NONE));
        });
  }

  /**
   * How much of the log the rebuild on this node has read, from 0 to 1. It is 1 if none is running.
   */
  public double filled() {
    return filled;
  }

  private long swap(Workshop workshop, List<ReadModel<?>> models, Progress progress) {
    return Faults.await(
        writer.send(new Swap(fill(workshop, models, store.read(Snapshot::program), progress))));
  }

  private Refill fill(
      Workshop workshop, List<ReadModel<?>> models, Program program, Progress progress) {
    var refill = new Refill(workshop, models, program, EditionTables.sweep(workshop));
    try {
      filled = 0;
      refill.fill(
          (position, head) -> {
            filled = (double) position / Math.max(1, head);
            progress.reached(position, head);
          });
    } finally {
      filled = 1;
    }
    workshop.commit();
    return refill;
  }

  private <T> T alone(Duration patience, Function<Workshop, T> job) {
    return store.workAlone(
        patience,
        workshop -> {
          boolean settled = true;
          try {
            return job.apply(workshop);
          } catch (RefusedException refused) {
            // A swap whose commit is in doubt may still succeed, so the next rebuild cleans up.
            settled = !refused.problem().is(ErrorCode.STORE_UNAVAILABLE);
            throw refused;
          } finally {
            if (settled) {
              tidy(workshop);
            }
          }
        });
  }

  private static void tidy(Workshop workshop) {
    try {
      workshop.sql().connection(Connection::rollback);
      EditionTables.sweep(workshop);
    } catch (RuntimeException failure) {
      LOG.warn("Tables that are no longer used stay until the next rebuild", failure);
    }
  }

  private List<ReadModel<?>> broken(Snapshot snapshot) {
    Map<Edition, List<String>> tables = EditionTables.list(snapshot.sql());
    return live.models().stream()
        .filter(
            model -> {
              Catalog.Pointer pointer = snapshot.catalog().pointers().get(model.name());
              return pointer == null
                  || !pointer.shape().equals(model.shape(snapshot.program()))
                  || tables.getOrDefault(pointer.edition(), List.of()).size() != pointer.tables();
            })
        .toList();
  }
}
