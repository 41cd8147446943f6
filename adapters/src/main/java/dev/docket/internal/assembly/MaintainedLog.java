package dev.docket.internal.assembly;

import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.audit.RecordIndex;
import dev.docket.internal.projection.engine.AsyncReadModel;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.store.Database;
import dev.docket.internal.store.JdbcStore;
import dev.docket.internal.store.StoredLog;
import dev.docket.internal.tenancy.Membership;
import dev.docket.port.EvidenceStore;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One log as maintenance reads it, in a running node or with none.
 *
 * @param head gives a durable position
 */
record MaintainedLog(
    String name, ReadStore store, LongSupplier head, List<AsyncReadModel> asyncModels) {

  static MaintainedLog of(LogAssembly log) {
    ReadStore store = log.engine().store();
    return new MaintainedLog(
        log.name(), store, () -> store.read(ReadSnapshot::position), log.asyncModels().models());
  }

  /** The database is read as it is, and may be damaged. */
  static MaintainedLog of(String name, Database database) {
    ReadStore store = JdbcStore.forWork(database);
    return new MaintainedLog(
        name,
        store,
        () -> store.runJob(job -> new StoredLog(job, null).head()),
        InstalledReadModels.asynchronous(new RecordIndex(new ProgramCache())));
  }

  MaintainedLog named(String other) {
    return new MaintainedLog(other, store, head, asyncModels);
  }

  String link(long position) {
    Optional<LogEntry> entry = store.runRecurringJob(job -> job.log().at(position));
    return HexFormat.of().formatHex(entry.map(LogEntry::link).orElseGet(HashChain::origin));
  }

  void exportTenant(String tenant, @Nullable EvidenceStore evidence, OutputStream out) {
    long upTo = head.getAsLong();
    store.runJob(
        job -> {
          new StoredLog(job, evidence).exportTenant(tenant, upTo, out);
          return upTo;
        });
  }

  /** Empty unless this is a further log. */
  Optional<Membership.Named> identity() {
    return unlessDamaged(log -> log.at(1).stream(), Membership.Named.class).stream().findFirst();
  }

  /** On {@code main}: each further log's id, by its name. */
  Map<String, String> furtherLogs() {
    Set<String> types = LogFormat.CODEC.namesOf(List.of(Membership.Added.class));
    Map<String, String> ids = new TreeMap<>();
    unlessDamaged(
            log -> {
              List<LogEntry> entries = new ArrayList<>();
              log.forEach(log.endOfFormat1(), log.head(), types, entries::add);
              return entries.stream();
            },
            Membership.Added.class)
        .forEach(added -> ids.put(added.name(), added.id()));
    return ids;
  }

  /** Damage is for a verification to report, with its position. */
  private <T> List<T> unlessDamaged(Function<LogReader, Stream<LogEntry>> entries, Class<T> type) {
    String name = LogFormat.CODEC.nameOf(type).value();
    try {
      return store.runJob(
          job ->
              entries
                  .apply(job.log())
                  .filter(entry -> entry.type().equals(name))
                  .map(entry -> type.cast(LogFormat.CODEC.decode(entry).payload()))
                  .toList());
    } catch (StoreUnavailableException down) {
      throw down;
    } catch (RuntimeException damaged) {
      return List.of();
    }
  }

  /** The decoded events of some types, which must be rare. */
  List<LoggedEvent> events(Class<?>... types) {
    return entries(LogFormat.CODEC.namesOf(List.of(types))).stream()
        .map(LogFormat.CODEC::decode)
        .toList();
  }

  /** The entries of some stored types, which must be rare and not of format 1. */
  List<LogEntry> entries(Set<String> types) {
    return store.runJob(
        job -> {
          LogReader log = job.log();
          List<LogEntry> entries = new ArrayList<>();
          log.forEach(log.endOfFormat1(), log.head(), types, entries::add);
          return entries;
        });
  }
}
