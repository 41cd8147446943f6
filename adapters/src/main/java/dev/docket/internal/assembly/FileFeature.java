package dev.docket.internal.assembly;

import dev.docket.file.FetchFile;
import dev.docket.file.UploadFile;
import dev.docket.internal.node.WriterRole;
import dev.docket.internal.store.file.ContentCollector;
import dev.docket.internal.store.file.FileService;
import dev.docket.internal.store.file.UploadSweeper;
import dev.docket.internal.store.file.UploadWriter;
import dev.docket.internal.support.Router;
import dev.docket.internal.support.TenantLimiter;
import dev.docket.internal.transport.CapacityMeters;
import dev.docket.port.EvidenceStore;
import dev.docket.runtime.DocketSettings;
import java.util.function.Supplier;

/** Wires up uploads, downloads and the expiry of uploads. */
final class FileFeature implements AutoCloseable {
  private static final int MAX_UPLOADS_UNDER_WAY = 32;

  private final FileService service;
  private final ContentCollector collector;
  private final UploadSweeper sweeper;

  FileFeature(
      DocketSettings settings,
      Engine engine,
      Router router,
      CapacityMeters meters,
      EvidenceStore evidence,
      AuditFeature audit,
      TenantRouter tenants,
      Supplier<WriterRole> role) {
    TenantLimiter slots =
        meters.limiter(
            "uploads", MAX_UPLOADS_UNDER_WAY, "Too many uploads are under way. Try again.");
    service =
        new FileService(
            engine.store(),
            new UploadWriter(engine.writer(), engine.live(), engine::sync, settings.clock()),
            evidence,
            slots,
            (tenant, work) -> tenants.call(tenant, log -> work.apply(log.files())),
            settings.clock());
    collector = new ContentCollector(engine.live(), engine.batch(), evidence);
    sweeper =
        new UploadSweeper(
            engine.store(), engine.writer(), collector, audit::currentIndex, settings.clock());
    router.on(UploadFile.class, service::upload);
    router.on(FetchFile.class, request -> service.fetch(request, router::call));
    sweeper.start(() -> role.get() != WriterRole.STANDBY);
  }

  FileService service() {
    return service;
  }

  ContentCollector collector() {
    return collector;
  }

  void sweep() {
    sweeper.sweep();
  }

  @Override
  public void close() {
    sweeper.close();
  }
}
