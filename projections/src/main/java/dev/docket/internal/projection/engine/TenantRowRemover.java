package dev.docket.internal.projection.engine;

import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LoggedEvent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Deletes one tenant's rows from the read models in force, on a connection that holds the rebuild
 * lock. The tenant's removal has started, so no projector adds any.
 */
public final class TenantRowRemover {
  private final JobConnection job;
  private final Map<TenantRows, ReadModelVersion> versions = new LinkedHashMap<>();

  public TenantRowRemover(
      JobConnection job, List<ReadModel<?>> models, List<AsyncReadModel> asyncModels) {
    this.job = job;
    ReadModelCatalog catalog = ReadModelCatalog.load(job.sql(), 0, Program.NONE);
    ReadModel.inFormat(models, LogFormat.inForce(job.log()))
        .forEach(model -> versions.put(model, catalog.version(model)));
    for (AsyncReadModel model : asyncModels) {
      ProjectorPosition.read(job.sql(), model.name())
          .filter(filled -> filled.tableCount() > 0)
          .ifPresent(filled -> versions.put(model, filled.version()));
    }
  }

  /** The tables with a {@code tenant} column, and what that holds in the tenant's rows. */
  public Map<String, String> keysByTable(String tenant) {
    Map<String, String> keys = new LinkedHashMap<>();
    versions.forEach(
        (model, version) -> {
          for (String table :
              ReadModelTables.list(job.sql(), version.family()).getOrDefault(version, List.of())) {
            model
                .tenantKey(table.substring(version.name("").length()), tenant, job.sql().family())
                .ifPresent(key -> keys.put(table, key));
          }
        });
    return keys;
  }

  /** See {@link TenantRows#deleteRowsOf}. */
  public void deleteRowsOf(List<LoggedEvent> events) {
    versions.forEach((model, version) -> model.deleteRowsOf(job, version, events));
  }
}
