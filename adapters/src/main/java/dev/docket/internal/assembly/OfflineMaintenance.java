package dev.docket.internal.assembly;

import static dev.docket.runtime.DocketSettings.MAIN_LOG;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.error.ErrorCode;
import dev.docket.error.StartupException;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.projection.engine.Format1Upgrade;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.Database;
import dev.docket.internal.store.LogImport;
import dev.docket.internal.tenancy.Membership;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.ListErasures;
import dev.docket.port.EvidenceStore;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Verification;
import dev.docket.runtime.CheckpointKey;
import dev.docket.runtime.DocketSettings;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Maintenance with no Docket running in this process. Nothing here takes a request or delivers an
 * effect. The read-only operations open the database as it is, without repairing it first.
 *
 * @param logs by name, with {@code main} first if it is among them
 * @param whole whether these are meant to be all of a Docket's logs
 * @param evidence null where each log's own database holds documents and files
 */
public record OfflineMaintenance(
    Map<String, Location> logs, boolean whole, @Nullable EvidenceStore evidence) {

  /** For one database, whichever log it holds. */
  public OfflineMaintenance(Location location) {
    this(Map.of(MAIN_LOG, location), false, null);
  }

  /**
   * For the logs of some settings.
   *
   * @param only the name of the one log to work on, or null for all
   */
  public static OfflineMaintenance of(DocketSettings settings, @Nullable String only) {
    Map<String, Location> logs = new LinkedHashMap<>(Map.of(MAIN_LOG, settings.location()));
    logs.putAll(settings.logs());
    if (only != null && !logs.containsKey(only)) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "No database is set for the log %s. There are %s."
              .formatted(Json.text(only), String.join(", ", logs.keySet())));
    }
    logs.keySet().removeIf(name -> only != null && !name.equals(only));
    return new OfflineMaintenance(
        logs, only == null, settings.adapter(EvidenceStore.class).orElse(null));
  }

  /** The checkpoint's signature is the caller's to check. */
  public Verification verify(@Nullable Checkpoint checkpoint, ProgressListener progress) {
    return withUnmodifiedLogs(all -> all.verify(checkpoint, progress));
  }

  public Checkpoint checkpoint(CheckpointKey key, Clock clock) {
    return withUnmodifiedLogs(all -> all.checkpoint(key, clock));
  }

  public ListErasures.Answer erasures() {
    return withUnmodifiedLogs(MaintainedLogs::erasures);
  }

  public void export(OutputStream out) {
    withUnmodifiedLogs(
        all -> {
          all.export(out);
          return all;
        });
  }

  public void exportTenant(String tenant, OutputStream out) {
    withUnmodifiedLogs(
        all -> {
          all.exportTenant(tenant, out);
          return all;
        });
  }

  /**
   * Puts each log of an export into its database, in one transaction. Projections are filled by the
   * next start.
   */
  public Verification importFrom(InputStream export, ProgressListener progress) {
    return importFrom(export, logs.keySet(), progress);
  }

  /** As {@link #importFrom(InputStream, ProgressListener)}, for some of the logs. */
  public Verification importFrom(
      InputStream export, Set<String> wanted, ProgressListener progress) {
    return ExportReader.readLogs(
        export,
        null,
        (log, reading) -> {
          String name = requireNonNullElse(log, first());
          if (!wanted.contains(name)) {
            return reading.apply((entry, events) -> {});
          }
          try (Database database = Database.open(requireNonNull(logs.get(name)))) {
            return LogImport.run(database, evidence, reading, progress);
          }
        });
  }

  /**
   * The logs that an import of a verified export must fill. It passes over a further log that holds
   * just what the export does, so that one which was cut short can be repeated, and it refuses
   * before anything is written if another log has no empty database.
   */
  public Set<String> toImport(Verification export) {
    if (export.logs().isEmpty()) {
      return Set.of(first());
    }
    if (!whole && !export.logs().containsKey(first())) {
      throw ErrorCode.REQUEST_INVALID.refusal("The export has no log " + first() + ".");
    }
    Set<String> wanted = new TreeSet<>();
    export
        .logs()
        .forEach(
            (name, own) -> {
              if (whole && !logs.containsKey(name)) {
                throw ErrorCode.REQUEST_INVALID.refusal(LogEnrolment.notGiven(name));
              }
              if (logs.containsKey(name) && needsImport(name, own)) {
                wanted.add(name);
              }
            });
    return wanted;
  }

  private boolean needsImport(String name, Verification export) {
    try (Database database = Database.open(requireNonNull(logs.get(name)))) {
      MaintainedLog log = MaintainedLog.of(name, database);
      long head = log.head().getAsLong();
      if (head > 0 && (name.equals(MAIN_LOG) || !log.link(head).equals(export.link()))) {
        throw ErrorCode.REQUEST_INVALID.refusal(
            "The database of the log %s holds a log already, and an import takes only an empty one."
                .formatted(name));
      }
      return head == 0;
    }
  }

  /** Fills the projections that are missing, as a start does. */
  public void fill(Set<String> names, ProgressListener progress) {
    names.forEach(name -> engine(requireNonNull(logs.get(name)), progress).close());
  }

  /** Fills again the projections named, or all if none is. */
  public void rebuild(List<String> projections, ProgressListener progress) {
    List<Location> covered =
        logs.values().stream().limit(withUnmodifiedLogs(all -> all.logs().size())).toList();
    for (Location location : covered) {
      ProgressListener share = progress.pass(covered.indexOf(location), covered.size());
      try (Engine engine = engine(location, share)) {
        new RebuildTask(engine, new AuditFeature(engine).asyncModels(), projections).run(share);
      }
    }
  }

  private String first() {
    return logs.keySet().iterator().next();
  }

  private static Engine engine(Location location, ProgressListener progress) {
    return new Engine(
        DocketSettings.of(location).with(progress).with(Format1Upgrade.Mode.AT_START),
        InstalledReadModels.SYNCHRONOUS);
  }

  /** A further log that is given in place of {@code main} is worked on alone. */
  private <T> T withUnmodifiedLogs(Function<MaintainedLogs, T> work) {
    try (var opened = new CloseStack()) {
      Function<String, MaintainedLog> open =
          name -> {
            Database database = Database.openWithoutMigrating(requireNonNull(logs.get(name)));
            opened.add(database::close);
            return MaintainedLog.of(name, database);
          };
      MaintainedLog first = open.apply(first());
      String name = first.identity().map(Membership.Named::name).orElse(first.name());
      if (!whole || !name.equals(MAIN_LOG)) {
        return work.apply(new MaintainedLogs(List.of(first.named(name)), false, evidence));
      }
      Map<String, String> listed = first.furtherLogs();
      for (String further : listed.keySet()) {
        if (!logs.containsKey(further)) {
          throw new StartupException(
              LogEnrolment.notGiven(further) + " For main alone, give --log main.");
        }
      }
      List<MaintainedLog> all = new ArrayList<>(List.of(first));
      logs.keySet().stream().skip(1).map(open).forEach(all::add);
      for (MaintainedLog log : all.subList(1, all.size())) {
        if (log.identity().filter(own -> own.id().equals(listed.get(log.name()))).isEmpty()) {
          throw new StartupException(
              "The database of the log %s is not one that main lists under that name, or is damaged. To look at it alone, give --log %1$s."
                  .formatted(log.name()));
        }
      }
      return work.apply(new MaintainedLogs(all, true, evidence));
    }
  }
}
