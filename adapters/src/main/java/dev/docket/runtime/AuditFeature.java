package dev.docket.runtime;

import dev.docket.action.GetOrigins;
import dev.docket.api.Router;
import dev.docket.audit.GetCausalChain;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.SearchRecords;
import dev.docket.deployment.ProgramVerifier;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.verify.ProfileVerifier;
import dev.docket.link.Installed;
import dev.docket.origins.Origins;
import dev.docket.readmodel.Progress;
import dev.docket.readmodel.TrailingModel;
import dev.docket.readmodel.TrailingModels;
import dev.docket.records.InstanceHistory;
import dev.docket.records.RecordIndex;
import dev.docket.records.RecordSearch;
import dev.docket.replay.Replayer;
import dev.docket.tables.HistoryTables;
import java.util.List;
import java.util.Optional;

/** Wires up the audit queries: search, histories, causal chains and replay. */
final class AuditFeature {
  /** A replay's instances may take one part in this many of the heap. */
  private static final int HEAP_PARTS = 6;

  private final Engine engine;
  private final RecordIndex index;
  private final TrailingModels trailing;

  AuditFeature(Engine engine) {
    this.engine = engine;
    index = new RecordIndex(engine.programs());
    trailing = new TrailingModels(engine.store(), engine.programs(), models(index));
  }

  static List<TrailingModel> models(RecordIndex index) {
    return List.of(index, HistoryTables.MODEL);
  }

  TrailingModels trailing() {
    return trailing;
  }

  /** Registers the queries, and returns what answers replays. */
  Replayer serve(Router router, DocketSettings settings, Installed installed) {
    var search = new RecordSearch(engine.store(), engine.programs(), trailing, index);
    router.on(SearchRecords.class, search::search);
    router.on(GetCausalChain.class, search::chain);
    router.on(GetOrigins.class, new Origins(engine.store())::read);
    router.on(
        GetInstanceHistory.class, new InstanceHistory(engine.store(), engine.programs())::read);
    Optional<GraphVerifier> given = settings.adapters(GraphVerifier.class).stream().findFirst();
    var replayer =
        new Replayer(
            engine.store(),
            engine.programs(),
            new ProgramVerifier(installed, Long.MAX_VALUE), // A proposal stores no evidence.
            recorded -> given.orElseGet(() -> new ProfileVerifier(recorded)),
            Runtime.getRuntime().maxMemory() / HEAP_PARTS);
    router.on(ReplayRecords.class, query -> replayer.replay(query, Progress.NONE));
    return replayer;
  }
}
