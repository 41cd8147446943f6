package dev.docket.internal.projection.migration;

import static java.util.Objects.requireNonNull;

import dev.docket.deployment.MigratedField;
import dev.docket.deployment.Restatement;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.RecordMigratedValues;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.ReadModelRebuild;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ScratchReadModel;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.projection.instance.InstanceReadModel;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Migrates and checks a deployment's newly filled tables, and catches them up with the log. Writes
 * continue meanwhile, so one full pass is followed by passes over what each later range of the log
 * touched, the last of them inside the writer. Migrated values enter the log once they are checked,
 * and the rebuild's own program ignores them there.
 *
 * <p>The live tables are ahead of the new ones. So if values are compared or migrated, the old
 * program also fills scratch tables at the new tables' position, which end with the rebuild.
 */
final class TableSwap implements AutoCloseable {
  /** The writer projects and checks at most about this many events at the swap. */
  private static final long SWAP_LAG = 30;

  private static final int MAX_STALLED = 5;
  private static final long MAX_RANGE = 4_000;
  private static final long MIN_PAUSED_RANGE = 500;
  private static final long SCRATCH_STEP = 20_000;
  private static final long SCRATCH_CACHE_BYTES = 8 << 20;

  private final SchemaEvolution evolution;
  private final Program next;
  private final String migrationId;
  private final ReadModelRebuild rebuild;
  private final JobConnection connection;
  private final ReadModelVersion live;
  private final ReadModelVersion old;
  private final @Nullable ScratchReadModel scratch;
  private final MigrationReads reads;
  private final DataCheck check;
  private final boolean dryRun;
  private long parts;

  /** The values of the first pass, until they are recorded. */
  private @Nullable PartSpool checked;

  /** What a deployment does to existing values. */
  record Outcome(List<Restatement> restated, List<MigratedField> migrated) {
    static final Outcome NONE = new Outcome(List.of(), List.of());
  }

  TableSwap(
      SchemaEvolution evolution, ReadModelVersion live, ReadModelRebuild rebuild, boolean dryRun) {
    this.dryRun = dryRun;
    this.evolution = evolution;
    this.rebuild = rebuild;
    this.live = live;
    next = evolution.nextWithMigration();
    migrationId = evolution.migrationId();
    connection = rebuild.connection();
    reads = new MigrationReads(evolution);
    check = new DataCheck(evolution);
    scratch =
        check.comparesRows() || migrates()
            ? new ScratchReadModel(
                connection,
                InstanceReadModel.withCacheBytes(SCRATCH_CACHE_BYTES),
                evolution.current())
            : null;
    old = scratch == null ? live : scratch.version();
  }

  /** The program that the new tables are for. */
  Program program() {
    return next;
  }

  /**
   * Migrates and checks every instance as of the new tables' position.
   *
   * @param tenant the one that examples may come from
   * @param stages gives the listener for each stage's progress, as the stage starts
   */
  Outcome check(String tenant, Function<String, ProgressListener> stages) {
    DSLContext sql = connection.sql();
    if (migrates()) {
      checked = new PartSpool();
      rebuild.advance(connection.log().head());
      parts =
          migration(oldRows(sql, old), newRows(sql), part -> {})
              .resume(connection.log(), rebuild.position(), connection::commit);
    }
    advanceScratch(stages.apply("comparing"));
    var preview = new MigrationPreview(evolution, tenant);
    List<Restatement> restated =
        passOverAll(
            oldRows(sql, old),
            newRows(sql),
            connection.log(),
            rebuild.position(),
            preview,
            part -> {
              if (!dryRun) {
                requireNonNull(checked).add(part);
              }
              connection.commit();
            },
            stages);
    return new Outcome(restated, preview.fields());
  }

  /**
   * Hands over the values that {@link #check} has migrated.
   *
   * @param append puts migrated values in the log, and returns once they are durable
   */
  void recordValues(
      Consumer<RecordMigratedValues> append, Function<String, ProgressListener> stages) {
    if (checked != null) {
      checked.forEach(part -> append.accept(numbered(part)), stages.apply("recording"));
    }
  }

  @Override
  public void close() {
    if (checked != null) {
      checked.close();
    }
  }

  /**
   * Migrates and checks all but the last few events. If writes outrun that, the writer is paused
   * during each short range, and the ranges grow until the lag shrinks.
   *
   * @param pauseWriter pauses the writer until what it returns is run
   */
  void catchUp(
      Consumer<RecordMigratedValues> append,
      Supplier<Runnable> pauseWriter,
      ProgressListener progress) {
    long least = Long.MAX_VALUE;
    int stalled = 0;
    long pausedRange = 0;
    while (true) {
      long head = connection.log().head();
      long lag = head - rebuild.position();
      stalled = lag < least ? 0 : stalled + 1;
      least = Math.min(least, lag);
      if (stalled == MAX_STALLED) {
        pausedRange = Math.max(MIN_PAUSED_RANGE, 2 * pausedRange);
        least = Long.MAX_VALUE;
      }
      if (lag <= Math.max(SWAP_LAG, pausedRange)) {
        break;
      }
      progress.reached(rebuild.position(), head);
      long range = Math.min(lag, pausedRange == 0 ? MAX_RANGE : pausedRange);
      passOverNext(range, append, pausedRange == 0 ? () -> {} : pauseWriter.get());
    }
    connection.commit();
  }

  private void passOverNext(
      long events, Consumer<RecordMigratedValues> append, Runnable resumeWriter) {
    try {
      long upTo = connection.log().endOfUnit(rebuild.position() + events);
      Runnable project =
          () -> {
            rebuild.advance(upTo);
            advanceScratch(ProgressListener.NONE);
          };
      passOverRange(
          connection.sql(),
          connection.log(),
          upTo,
          project,
          old,
          part -> {
            resumeWriter.run();
            append.accept(part);
          });
    } finally {
      resumeWriter.run();
    }
  }

  /**
   * Checks the last events, and returns the new tables. It runs inside the writer, so the live
   * tables do not change, and may run again after a rollback.
   */
  Map<String, ReadModelCatalog.Pointer> finish(
      WriterReadModels models, Consumer<RecordMigratedValues> append) {
    rebuild.requireLock();
    models.flush();
    passOverRange(
        models.sql(),
        models.log(),
        models.log().head(),
        () -> rebuild.finish(models),
        live,
        append);
    return rebuild.pointers();
  }

  private List<Restatement> passOverAll(
      LiveInstances before,
      LiveInstances after,
      LogReader log,
      long upTo,
      MigrationPreview preview,
      Consumer<PartSpool.Part> keep,
      Function<String, ProgressListener> stages) {
    if (migrates()) {
      migration(before, after, keep).migrateAll(preview, stages.apply("migrating"));
    }
    return check.checkAll(before, after, log, upTo, stages.apply("checking"));
  }

  /**
   * Takes the tables to a position by running {@code project}, and deals with what that changes.
   *
   * @param oldAtEnd the old program's tables once it has run
   */
  private void passOverRange(
      DSLContext sql,
      LogReader log,
      long upTo,
      Runnable project,
      ReadModelVersion oldAtEnd,
      Consumer<RecordMigratedValues> append) {
    long from = rebuild.position();
    Set<InstanceStream> touched = new LinkedHashSet<>();
    log.forEach(
        from,
        upTo,
        LogFormat.CODEC.namesOf(InstanceEvent.TYPES),
        entry -> touched.add(InstanceStream.of(StreamId.parse(entry.stream()))));
    LiveInstances atStart = oldRows(sql, old);
    Set<InstanceStream> owned = LiveInstances.withOwners(touched, atStart, newRows(sql));
    Map<InstanceStream, Row> remembered = reads.remember(owned, atStart);
    project.run();
    LiveInstances before = oldRows(sql, oldAtEnd);
    LiveInstances after = newRows(sql);
    Set<InstanceStream> affected = LiveInstances.withOwners(owned, before, after);
    before.load(affected);
    after.load(affected);
    List<PartSpool.Part> changed = new ArrayList<>();
    if (migrates()) {
      Optional<Set<InstanceStream>> readers = reads.readers(affected, remembered, before);
      if (readers.isEmpty()) {
        try (var spool = new PartSpool()) {
          var preview = new MigrationPreview(evolution, "");
          passOverAll(
              before, after, log, upTo, preview, spool::add, stage -> ProgressListener.NONE);
          spool.forEach(part -> append.accept(numbered(part)), ProgressListener.NONE);
        }
        return;
      }
      before.load(readers.get());
      after.load(readers.get());
      affected.addAll(readers.get());
      affected =
          migration(before, after, changed::add)
              .migrate(LiveInstances.withOwners(affected, before, after));
    }
    check.checkRange(affected, before, after, log, from, upTo);
    changed.forEach(part -> append.accept(numbered(part)));
  }

  private boolean migrates() {
    return !evolution.migrations().isEmpty();
  }

  private ValueMigration migration(
      LiveInstances before, LiveInstances after, Consumer<PartSpool.Part> sink) {
    return new ValueMigration(evolution, migrationId, before, after, sink);
  }

  private RecordMigratedValues numbered(PartSpool.Part part) {
    return RecordMigratedValues.of(part.tenant(), ++parts, part.values());
  }

  private LiveInstances oldRows(DSLContext sql, ReadModelVersion version) {
    return new LiveInstances(sql, version, evolution.current());
  }

  private LiveInstances newRows(DSLContext sql) {
    return new LiveInstances(sql, rebuild.version(InstanceReadModel.MODEL), next);
  }

  private void advanceScratch(ProgressListener progress) {
    while (scratch != null && scratch.position() < rebuild.position()) {
      progress.reached(scratch.position(), rebuild.position());
      scratch.advanceTowards(
          connection.log().advance(scratch.position(), SCRATCH_STEP, rebuild.position()));
    }
  }
}
