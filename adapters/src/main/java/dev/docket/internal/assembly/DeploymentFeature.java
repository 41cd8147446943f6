package dev.docket.internal.assembly;

import dev.docket.deployment.GetDeployment;
import dev.docket.deployment.ListDeployments;
import dev.docket.deployment.PlanDeployment;
import dev.docket.internal.deployment.ProgramVerifier;
import dev.docket.internal.projection.migration.DeploymentHistory;
import dev.docket.internal.projection.migration.DeploymentParticipant;
import dev.docket.internal.store.SqlFaults;
import dev.docket.internal.support.Router;
import dev.docket.runtime.DocketSettings;

/** Wires up one log's part in deployments, and planning and listing them. */
public record DeploymentFeature(DeploymentParticipant participant, ProgramVerifier verifier) {
  static DeploymentFeature install(
      String log, DocketSettings settings, Engine engine, Router router, ProgramVerifier verifier) {
    var history = new DeploymentHistory(engine.store(), engine.programs());
    router.on(PlanDeployment.class, verifier::plan);
    router.on(GetDeployment.class, history::get);
    router.on(ListDeployments.class, history::list);
    return new DeploymentFeature(
        new DeploymentParticipant(
            log,
            engine.store(),
            engine.writer(),
            engine.live(),
            engine.rebuilder(),
            engine.programs(),
            engine.aggregates(),
            SqlFaults::translate,
            settings.clock(),
            LogShare.in(settings).heapBytes()),
        verifier);
  }
}
