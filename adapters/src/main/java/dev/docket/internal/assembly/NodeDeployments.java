package dev.docket.internal.assembly;

import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.GetDeployment;
import dev.docket.deployment.GetDeploymentProgress;
import dev.docket.deployment.ListDeployments;
import dev.docket.deployment.PlanDeployment;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.internal.projection.migration.Deployer;
import dev.docket.internal.projection.migration.DeploymentParticipant;
import dev.docket.internal.projection.migration.DeploymentRecovery;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.PeriodicTask;
import dev.docket.internal.support.Router;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Deploys programs on all of a node's logs, and keeps each further log in step with {@code main}.
 */
final class NodeDeployments implements AutoCloseable {
  private final Logs logs;
  private final List<PeriodicTask> timers = new CopyOnWriteArrayList<>();
  private @Nullable Deployer deployer;

  NodeDeployments(Logs logs, Router spanning) {
    this.logs = logs;
    spanning.onAsync(PlanDeployment.class, query -> logs.any().submit(query));
    spanning.onAsync(GetDeployment.class, query -> logs.main().submit(query));
    spanning.onAsync(ListDeployments.class, query -> logs.main().submit(query));
    spanning.on(ApplyDeployment.class, command -> deployer().apply(command));
    spanning.on(GetDeploymentProgress.class, query -> deployer().progress(query));
    logs.onOpen(this::keepInStep);
  }

  /** While {@code main} is down, another log tells whether the file is unchanged. */
  void deployFile(ProgramSource source) {
    try {
      DeploymentFeature any = logs.any().deployments();
      if (logs.find(DocketSettings.MAIN_LOG).isPresent()
          || !any.participant().isLastFile(any.verifier().linked(source).program().revision())) {
        deployer().applyFile(source);
      }
    } catch (RefusedException refused) {
      throw new StartupException(refused.problem().message(), refused);
    }
  }

  private synchronized Deployer deployer() {
    if (deployer == null) {
      DeploymentFeature main = logs.main().deployments();
      deployer = new Deployer(main.participant(), this::participants, main.verifier());
    }
    return deployer;
  }

  private List<DeploymentParticipant> participants() {
    return logs.names().stream().map(name -> logs.reach(name).deployments().participant()).toList();
  }

  /** Each log has a thread of its own, so that one that hangs delays no other. */
  private void keepInStep(LogAssembly log) {
    if (log.name().equals(DocketSettings.MAIN_LOG)) {
      return;
    }
    var recovery = new DeploymentRecovery(log.deployments().participant());
    Runnable round =
        () ->
            logs.find(DocketSettings.MAIN_LOG)
                .ifPresent(main -> recovery.round(main.deployments().participant()));
    String onFailure = "The log " + log.name() + " cannot follow the deployments of main";
    Faults.reporting(onFailure, round).run();
    var timer = new PeriodicTask("docket-deployments");
    timers.add(timer);
    timer.start(DeploymentRecovery.INTERVAL, onFailure, round);
  }

  @Override
  public void close() {
    timers.forEach(PeriodicTask::close);
  }
}
