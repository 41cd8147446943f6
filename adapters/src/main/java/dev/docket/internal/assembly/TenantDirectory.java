package dev.docket.internal.assembly;

import static dev.docket.runtime.DocketSettings.MAIN_LOG;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.error.StoreUnavailableException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.tenancy.DirectoryReader;
import dev.docket.internal.request.NameRules;
import dev.docket.internal.support.Faults;
import dev.docket.maintenance.ListTenants;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Says which log holds each tenant, and places new ones. An answer is remembered until that log
 * refuses the tenant. Placing takes two commits, which any node can finish: {@code main} chooses
 * the log, and that log admits the tenant.
 */
public final class TenantDirectory {

  private final Logs logs;
  private final Map<String, String> known = new ConcurrentHashMap<>();

  /** By further log, the timeline of {@code main} in which all its tenants were seen listed. */
  private final Map<String, Long> reconciled = new ConcurrentHashMap<>();

  TenantDirectory(Logs logs) {
    this.logs = logs;
  }

  /** The name of the tenant's log, as far as this node knows. A new tenant is placed. */
  public String logOf(String tenant) {
    String log = known.get(tenant);
    if (log != null) {
      return log;
    }
    return logs.isSingle() ? MAIN_LOG : refresh(tenant);
  }

  Optional<String> remembered(String tenant) {
    return Optional.ofNullable(known.get(tenant));
  }

  /** As {@link #logOf}, by what the logs say now. */
  public String refresh(String tenant) {
    return resolve(tenant, this::candidates);
  }

  /** Places a tenant on a log unless it has one already. Returns the name of its log. */
  public String place(String tenant, String log) {
    return resolve(tenant, () -> List.of(logs.get(log).name()));
  }

  private String resolve(String tenant, Supplier<List<String>> candidates) {
    String log;
    try {
      DirectoryReader.Entry placed = placement(tenant, candidates);
      known.putIfAbsent(tenant, placed.log()); // Its log may be down, or hang.
      log = confirm(tenant, placed);
    } catch (RefusedException | StoreUnavailableException down) {
      log = holder(tenant).orElseThrow(() -> down);
    }
    known.put(tenant, log);
    return log;
  }

  private DirectoryReader.Entry placement(String tenant, Supplier<List<String>> candidates) {
    LogAssembly main = logs.reach(MAIN_LOG);
    Optional<DirectoryReader.Entry> placed = main.tenants().read(all -> all.placement(tenant));
    if (placed.isPresent()) {
      return placed.get();
    }
    if (logs.isSingle() && main.tenants().read(DirectoryReader::identity).isEmpty()) {
      return new DirectoryReader.Entry(MAIN_LOG, 0);
    }
    reconcile(main);
    requireReconciledIfRewound(main);
    return Faults.await(main.tenants().place(tenant, candidates.get()));
  }

  private List<String> candidates() {
    List<String> working =
        logs.open().stream().filter(log -> log.health().ok()).map(LogAssembly::name).toList();
    return working.isEmpty() ? List.of(MAIN_LOG) : working;
  }

  /** Finishes a new tenant's placing. The logs' own records win over the directory. */
  private String confirm(String tenant, DirectoryReader.Entry placed) {
    LogTenants log = logs.reach(placed.log()).tenants();
    if (log.holds(tenant)) {
      return placed.log();
    }
    if (placed.moves() == 0 && log.read(own -> own.holding(tenant)).isEmpty()) {
      log.admit(tenant);
      return placed.log();
    }
    return holder(tenant).orElse(placed.log());
  }

  /** Asks every log whether it holds the tenant, and places none. */
  public Optional<LogAssembly> holderAmongAll(String tenant) {
    return logs.all().stream().filter(log -> log.tenants().holds(tenant)).findFirst();
  }

  /** Asks each log that answers whether it holds the tenant. */
  private Optional<String> holder(String tenant) {
    for (LogAssembly log : logs.up()) {
      try {
        if (log.tenants().holds(tenant)) {
          return Optional.of(log.name());
        }
      } catch (RefusedException | StoreUnavailableException down) {
        // Another may hold it.
      }
    }
    return Optional.empty();
  }

  /**
   * Lists the tenants that further logs hold and the directory lacks. A restore or a failover of
   * {@code main} can lose placements, and such a tenant would otherwise be placed a second time.
   */
  private void reconcile(LogAssembly main) {
    Long timeline = main.engine().store().tail().timeline();
    for (LogAssembly log : logs.up()) {
      if (!log.equals(main) && !timeline.equals(reconciled.get(log.name()))) {
        Set<String> unlisted = new TreeSet<>(tenants(log, DirectoryReader.State.HELD));
        unlisted.addAll(tenants(log, DirectoryReader.State.REMOVED));
        unlisted.removeAll(main.tenants().read(DirectoryReader::placements).keySet());
        unlisted.forEach(tenant -> Faults.await(main.tenants().place(tenant, List.of(log.name()))));
        reconciled.put(log.name(), timeline);
      }
    }
  }

  /**
   * Reconciles as soon as a log opens, since that log may be down when one of its unlisted tenants
   * next asks.
   */
  void reconcileOnOpen() {
    Runnable attempt =
        Faults.reporting(
            "The directory will be compared with the logs later",
            () -> logs.find(MAIN_LOG).ifPresent(this::reconcile));
    logs.onOpen(opened -> attempt.run());
  }

  /** Once {@code main} has lost commits, a log that is down may hold any unlisted tenant. */
  private void requireReconciledIfRewound(LogAssembly main) {
    Long timeline = main.engine().store().tail().timeline();
    if (timeline > 0) {
      for (String log : main.tenants().furtherLogs()) {
        if (!timeline.equals(reconciled.get(log))) {
          throw ErrorCode.STORE_UNAVAILABLE.refusal(
              "The log %s is unavailable, and may hold this tenant, since main has lost commits. Try again."
                  .formatted(log));
        }
      }
    }
  }

  private static List<String> tenants(LogAssembly log, DirectoryReader.State state) {
    return log.tenants().read(own -> own.tenants(state));
  }

  /**
   * The log of a tenant that exists or was removed. It places none, and refuses with {@code
   * NOT_FOUND}.
   */
  LogAssembly logOfExisting(String tenant) {
    if (tenant == null || !NameRules.isValid(tenant, Actor.MAX_TENANT_LENGTH)) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "tenant " + NameRules.rule(Actor.MAX_TENANT_LENGTH) + ".");
    }
    LogTenants main = logs.reach(MAIN_LOG).tenants();
    reconcile(logs.main());
    boolean exists =
        main.read(own -> own.placement(tenant).isPresent() || own.hasRemoved(tenant))
            || (main.read(DirectoryReader::identity).isEmpty()
                && main.withEvents().contains(tenant));
    if (!exists) {
      throw ErrorCode.NOT_FOUND.refusal("There is no tenant " + Json.text(tenant) + ".");
    }
    return logs.reach(refresh(tenant));
  }

  ListTenants.Answer list(ListTenants query) {
    query.actor().require(Roles.ADMIN);
    LogAssembly main = logs.reach(MAIN_LOG);
    Map<String, String> placements = new TreeMap<>();
    if (main.tenants().read(DirectoryReader::identity).isEmpty()) {
      main.tenants().withEvents().forEach(tenant -> placements.put(tenant, MAIN_LOG));
    } else {
      reconcile(main);
      placements.putAll(main.tenants().read(DirectoryReader::placements));
    }
    logs.up()
        .forEach(log -> tenants(log, DirectoryReader.State.REMOVED).forEach(placements::remove));
    return new ListTenants.Answer(
        placements.entrySet().stream()
            .map(placed -> new ListTenants.Entry(placed.getKey(), placed.getValue()))
            .toList());
  }
}
