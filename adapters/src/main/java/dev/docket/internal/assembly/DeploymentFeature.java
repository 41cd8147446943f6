package dev.docket.internal.assembly;

import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.GetDeployment;
import dev.docket.deployment.GetDeploymentProgress;
import dev.docket.deployment.ListDeployments;
import dev.docket.deployment.PlanDeployment;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.internal.deployment.ProgramVerifier;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.migration.Deployer;
import dev.docket.internal.projection.migration.DeploymentHistory;
import dev.docket.internal.support.Router;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;

/** Wires up planning, applying and listing deployments. */
final class DeploymentFeature {
  private final Deployer deployer;

  DeploymentFeature(
      DocketSettings settings, Engine engine, Router router, ProgramVerifier verifier) {
    ReadStore store = engine.store();
    deployer =
        new Deployer(
            store,
            engine.writer(),
            engine.live(),
            engine.rebuilder(),
            engine.programs(),
            engine.aggregates(),
            verifier,
            settings.clock());
    var history = new DeploymentHistory(store, engine.programs());
    router.on(PlanDeployment.class, verifier::plan);
    router.on(ApplyDeployment.class, deployer::apply);
    router.on(GetDeploymentProgress.class, deployer::progress);
    router.on(GetDeployment.class, history::get);
    router.on(ListDeployments.class, history::list);
  }

  void deployFile(ProgramSource source) {
    try {
      deployer.applyFile(source);
    } catch (RefusedException refused) {
      throw new StartupException(refused.problem().message(), refused);
    }
  }
}
