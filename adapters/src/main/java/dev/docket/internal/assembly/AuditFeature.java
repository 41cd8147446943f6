package dev.docket.internal.assembly;

import dev.docket.action.GetOrigins;
import dev.docket.audit.GetCausalChain;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.audit.GetSubject;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.SearchRecords;
import dev.docket.graph.GraphVerifier;
import dev.docket.internal.admission.verifier.ProfileVerifier;
import dev.docket.internal.deployment.ProgramVerifier;
import dev.docket.internal.effect.EffectService;
import dev.docket.internal.projection.audit.CurrentIndex;
import dev.docket.internal.projection.audit.InstanceTimelines;
import dev.docket.internal.projection.audit.OriginReader;
import dev.docket.internal.projection.audit.RecordIndex;
import dev.docket.internal.projection.audit.RecordSearch;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.personal.ErasurePreview;
import dev.docket.internal.projection.personal.SubjectReader;
import dev.docket.internal.projection.replay.Replayer;
import dev.docket.internal.store.erasure.Eraser;
import dev.docket.internal.store.erasure.ErasureWriter;
import dev.docket.internal.store.file.ContentCollector;
import dev.docket.internal.store.removal.RemovalWriter;
import dev.docket.internal.store.removal.TenantRemover;
import dev.docket.internal.support.Router;
import dev.docket.link.Installed;
import dev.docket.port.EvidenceStore;
import dev.docket.runtime.DocketSettings;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Wires up the audit queries: search, histories, causal chains and replay. */
final class AuditFeature {
  /** A replay's instances may take one part in this many of the heap. */
  private static final int HEAP_PARTS = 6;

  private final Engine engine;
  private final RecordIndex index;
  private final AsyncReadModelRunner asyncModels;

  AuditFeature(Engine engine) {
    this.engine = engine;
    index = new RecordIndex(engine.programs());
    asyncModels =
        new AsyncReadModelRunner(
            engine.store(), engine.programs(), InstalledReadModels.asynchronous(index));
  }

  AsyncReadModelRunner asyncModels() {
    return asyncModels;
  }

  CurrentIndex currentIndex(ProgressListener progress) {
    return CurrentIndex.of(engine.store(), asyncModels, index, progress);
  }

  ErasurePreview erasurePreview() {
    return new ErasurePreview(engine.store(), engine.programs(), asyncModels, index);
  }

  Eraser eraser(
      ContentCollector collector, EffectService effects, Function<String, Eraser> holders) {
    return new Eraser(
        engine.store(),
        engine.programs(),
        asyncModels,
        index,
        new ErasureWriter(
            engine.writer(), engine.batch(), engine.live(), engine.programs(), collector, effects),
        holders);
  }

  TenantRemover remover(@Nullable EvidenceStore external) {
    return new TenantRemover(
        engine.store(),
        new RemovalWriter(engine.writer(), engine.batch(), engine.live()),
        engine.live().models(),
        asyncModels,
        external);
  }

  /** Registers the queries, and returns what answers replays. */
  Replayer serve(Router router, DocketSettings settings, Installed installed) {
    var search = new RecordSearch(engine.store(), engine.programs(), asyncModels, index);
    router.on(SearchRecords.class, search::search);
    router.on(GetCausalChain.class, search::chain);
    router.on(
        GetSubject.class,
        new SubjectReader(engine.store(), engine.programs(), asyncModels, index)::read);
    router.on(GetOrigins.class, new OriginReader(engine.store())::read);
    router.on(
        GetInstanceHistory.class,
        new InstanceTimelines(engine.store(), engine.programs(), asyncModels, index)::read);
    Optional<GraphVerifier> given = settings.adapter(GraphVerifier.class);
    var replayer =
        new Replayer(
            engine.store(),
            engine.programs(),
            new ProgramVerifier(installed, Long.MAX_VALUE), // A proposal stores no evidence.
            recorded -> given.orElseGet(() -> new ProfileVerifier(recorded)),
            Runtime.getRuntime().maxMemory() / HEAP_PARTS);
    router.on(ReplayRecords.class, query -> replayer.replay(query, ProgressListener.NONE));
    return replayer;
  }
}
