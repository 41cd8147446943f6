package dev.docket.internal.assembly;

import dev.docket.error.StartupException;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.WorkerRegistry;
import dev.docket.internal.admission.service.AdmissionService;
import dev.docket.internal.admission.verifier.ProfileVerifier;
import dev.docket.internal.projection.cluster.LogAdmissionStore;
import dev.docket.internal.support.Router;
import dev.docket.runtime.DocketSettings;
import java.util.List;

/** Assembles admission on the log. */
final class AdmissionFeature {
  private AdmissionFeature() {}

  /** Registers admission's requests. What it returns must be closed before the engine is. */
  static AdmissionService install(DocketSettings settings, Engine engine, Router router) {
    var store =
        new LogAdmissionStore(engine.store(), engine.writer(), engine.aggregates(), engine.live());
    var admission = new AdmissionService(store, verifier(settings), settings.clock());
    admission.register(router);
    return admission;
  }

  /** The settings' verifier, or else Docket's own over their registries, asked in order. */
  private static GraphVerifier verifier(DocketSettings settings) {
    List<GraphVerifier> given = settings.adapters(GraphVerifier.class);
    if (given.size() > 1) {
      throw new StartupException(
          "Docket was given " + given.size() + " graph verifiers, and can use only one.");
    }
    List<WorkerRegistry> registries = settings.adapters(WorkerRegistry.class);
    return given.isEmpty()
        ? new ProfileVerifier(
            worker ->
                registries.stream().flatMap(registry -> registry.find(worker).stream()).findFirst())
        : given.get(0);
  }
}
