package dev.docket.internal.assembly;

import dev.docket.identity.Roles;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.log.RemovalEvent;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.tenancy.TenantNotHeld;
import dev.docket.maintenance.Job;
import dev.docket.maintenance.StartRemoval;
import java.util.Optional;

/** Removes tenants for good, from whichever log holds them. */
record TenantRemoval(Logs logs, TenantDirectory directory, JobRunner jobs) {
  Job start(StartRemoval command) {
    command.actor().require(Roles.ADMIN);
    LogAssembly log = directory.logOfExisting(command.tenant());
    begin(log, command.tenant(), command.actor().id());
    return jobs.start(
        "remove",
        log.engine().store().tail().position(),
        progress -> {
          log.remover().finish(progress);
          return Optional.empty();
        });
  }

  /**
   * Removes a tenant from a restored store. One that the store lacks is refused from now on too.
   */
  void repeat(String tenant) {
    LogAssembly log = logs.reach(directory.refresh(tenant));
    log.remover().finish(ProgressListener.NONE);
    begin(log, tenant, Roles.SYSTEM);
    log.remover().finish(ProgressListener.NONE);
  }

  private static void begin(LogAssembly log, String tenant, String by) {
    if (!log.tenants().read(own -> own.hasRemoved(tenant))) {
      // A move begins under the same lock, so none can take the tenant away after this check.
      log.remover()
          .begin(
              new RemovalEvent.Started(tenant, by),
              chain -> {
                MoveStatus.in(chain).requireNone();
                if (!log.tenants().read(own -> own.holds(tenant) || own.hasRemoved(tenant))) {
                  throw TenantNotHeld.refusal();
                }
              });
    }
  }
}
