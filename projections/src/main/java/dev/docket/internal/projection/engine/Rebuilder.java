package dev.docket.internal.projection.engine;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.support.Faults;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jooq.DSLContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rebuilds the writer's read models while Docket serves. One rebuild runs at a time, across all
 * nodes.
 */
public final class Rebuilder {
  private static final Logger LOG = LoggerFactory.getLogger(Rebuilder.class);
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration LOCK_TIMEOUT_AT_START = Duration.ofHours(1);

  private final ReadStore store;
  private final WriterGateway writer;
  private final WriterReadModels writerModels;
  private volatile double fractionRead = 1;

  private record Swap(ReadModelRebuild rebuild) implements WriterCommand<Long> {
    @Override
    public String tenant() {
      return "";
    }

    @Override
    public boolean runsWhilePrepared() {
      return true;
    }
  }

  public Rebuilder(ReadStore store, WriterGateway writer, WriterReadModels writerModels) {
    this.store = store;
    this.writer = writer;
    this.writerModels = writerModels;
    writer.handle(
        Swap.class,
        swap -> {
          swap.rebuild().requireLock();
          swap.rebuild().finish(writerModels);
          writerModels.install(writerModels.program(), swap.rebuild().pointers());
          return writerModels.log().head();
        });
  }

  /**
   * Rebuilds each read model that is missing or has another shape, as after an upgrade or when
   * tables were dropped. Format 1's tables are left to {@link Format1Upgrade}.
   */
  public void repair(ProgressListener progress) {
    writerModels
        .unknownModelIn(store.read(ReadSnapshot::catalog))
        .ifPresent(
            reason -> {
              throw new StartupException(reason);
            });
    if (!store.read(this::outdatedModels).isEmpty()) {
      exclusively(
          LOCK_TIMEOUT_AT_START,
          connection -> {
            // Another node may have rebuilt them meanwhile.
            List<ReadModel<?>> outdated = store.read(this::outdatedModels);
            return outdated.isEmpty() ? 0 : swap(connection, outdated, progress);
          });
    }
  }

  /** Rebuilds the read models that have format 1's tables, unless another node has done so. */
  void replaceFormat1(Duration lockTimeout, ProgressListener progress) {
    exclusively(
        lockTimeout,
        connection -> {
          ReadModelCatalog catalog = store.read(ReadSnapshot::catalog);
          List<ReadModel<?>> old =
              writerModels.models().stream().filter(catalog::isFormat1).toList();
          return old.isEmpty() ? 0 : swap(connection, old, progress);
        });
  }

  /** Returns the position at which the new tables took over. */
  public long rebuild(List<ReadModel<?>> models, ProgressListener progress) {
    return exclusively(LOCK_TIMEOUT, connection -> swap(connection, models, progress));
  }

  /** The read models that would lack the tables for a program, even with these new ones. */
  public List<ReadModel<?>> outdatedFor(
      Program program, Map<String, ReadModelCatalog.Pointer> moved) {
    return store.read(
        snapshot -> {
          var pointers = new HashMap<>(snapshot.catalog().pointers());
          pointers.putAll(moved);
          return outdatedModels(
              snapshot.sql(),
              new ReadModelCatalog(0, program, pointers, null, snapshot.catalog().format()));
        });
  }

  /**
   * Drops the tables that a rebuild or a verification left when it was cut short. The connection
   * must hold the rebuild lock.
   */
  public static void dropLeftovers(JobConnection connection) {
    ReadModelTables.dropUnused(connection);
  }

  /**
   * How much of the log the rebuild on this node has read, from 0 to 1. It is 1 if none is running.
   */
  public double fractionRead() {
    return fractionRead;
  }

  private long swap(
      JobConnection connection, List<ReadModel<?>> models, ProgressListener progress) {
    ReadModelCatalog catalog = store.read(ReadSnapshot::catalog);
    List<ReadModel<?>> serving = ReadModel.inFormat(models, catalog.format());
    return Faults.await(
        writer.send(new Swap(fill(connection, serving, catalog.program(), progress))));
  }

  /** Fills new versions of read models for a program. It must run {@link #exclusively}. */
  public ReadModelRebuild fill(
      JobConnection connection,
      List<ReadModel<?>> models,
      Program program,
      ProgressListener progress) {
    long firstVersion = ReadModelTables.nextNumber(connection.sql());
    ReadModelTables.dropUnused(connection);
    var rebuild = new ReadModelRebuild(connection, models, program, firstVersion);
    try {
      fractionRead = 0;
      rebuild.fill(
          (position, head) -> {
            fractionRead = (double) position / Math.max(1, head);
            progress.reached(position, head);
          });
    } finally {
      fractionRead = 1;
    }
    connection.commit();
    return rebuild;
  }

  /**
   * Runs a job under the rebuild lock. The tables that it fills are dropped afterwards, unless the
   * catalog names them.
   */
  public <T> T exclusively(Duration timeout, Function<JobConnection, T> job) {
    return store.runExclusiveJob(
        timeout,
        connection -> {
          boolean settled = true;
          try {
            return job.apply(connection);
          } catch (RefusedException refused) {
            // A swap whose commit is in doubt may still succeed, so the next rebuild cleans up.
            settled = !refused.problem().is(ErrorCode.STORE_UNAVAILABLE);
            throw refused;
          } finally {
            if (settled) {
              dropUnusedTables(connection);
            }
          }
        });
  }

  private static void dropUnusedTables(JobConnection connection) {
    try {
      connection.rollback();
      ReadModelTables.dropUnused(connection);
    } catch (RuntimeException failure) {
      LOG.warn("Tables that are no longer used stay until the next rebuild", failure);
    }
  }

  private List<ReadModel<?>> outdatedModels(ReadSnapshot snapshot) {
    return outdatedModels(snapshot.sql(), snapshot.catalog());
  }

  private List<ReadModel<?>> outdatedModels(DSLContext sql, ReadModelCatalog catalog) {
    Map<ReadModelVersion, List<String>> tables = ReadModelTables.list(sql);
    return ReadModel.inFormat(writerModels.models(), catalog.format()).stream()
        .filter(
            model ->
                catalog
                    .servingPointer(model)
                    .filter(
                        pointer ->
                            pointer.tableCount()
                                == tables.getOrDefault(pointer.version(), List.of()).size())
                    .isEmpty())
        .toList();
  }
}
