package dev.docket.internal.assembly;

import dev.docket.action.ActionRecord;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.FetchEvidence;
import dev.docket.action.PlanActions;
import dev.docket.action.PreflightActions;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.GetDeployment;
import dev.docket.deployment.ListDeployments;
import dev.docket.deployment.PlanDeployment;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.execution.ActionExecutor;
import dev.docket.internal.action.execution.DryRunAudit;
import dev.docket.internal.action.execution.DryRunner;
import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.delivery.EffectAdapterRegistry;
import dev.docket.internal.deployment.ProgramVerifier;
import dev.docket.internal.effect.EffectPlanner;
import dev.docket.internal.projection.audit.EvidenceReader;
import dev.docket.internal.projection.audit.RecordExplainer;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.migration.Deployer;
import dev.docket.internal.projection.migration.DeploymentHistory;
import dev.docket.internal.projection.outbox.OutboxModel;
import dev.docket.internal.store.EvidenceTable;
import dev.docket.internal.support.PolicyRegistry;
import dev.docket.internal.support.Router;
import dev.docket.internal.support.TimeLimitedEvidenceStore;
import dev.docket.link.Installed;
import dev.docket.port.Capabilities;
import dev.docket.port.EvidenceStore;
import dev.docket.port.PolicyAdapter;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Wires up executing, dry-running and explaining actions, and deploying their program. */
final class ActionFeature implements AutoCloseable {
  private final PolicyRegistry policies;
  private final Optional<TimeLimitedEvidenceStore> ownStore;
  private final EvidenceStore evidence;
  private final DryRunAudit dryRuns;
  private final Installed installed;
  private final Deployer deployer;
  private final EffectPlanner recorder;
  private final ActionExecutor writer;
  private Runnable afterPlanning = () -> {};

  ActionFeature(
      DocketSettings settings,
      Engine engine,
      Router router,
      EffectAdapterRegistry adapterRegistry) {
    ReadStore store = engine.store();
    policies = new PolicyRegistry(settings.adapters(PolicyAdapter.class));
    ownStore =
        settings.adapters(EvidenceStore.class).stream()
            .findFirst()
            .map(TimeLimitedEvidenceStore::new);
    evidence =
        ownStore.isPresent() ? ownStore.orElseThrow() : new EvidenceTable(engine.live(), store);
    installed =
        new Installed(
            adapterRegistry.declarations(),
            policies.all().stream().map(PolicyAdapter::binding).toList());
    ExternalChecks externalChecks = ExternalChecks.of(policies::permits, adapterRegistry::obstacle);

    recorder =
        new EffectPlanner(
            DecisionViews.of(engine.live()),
            OutboxModel.watches(engine.live()),
            engine.aggregates(),
            generation -> engine.programs().generation(engine.live().log(), generation));
    writer =
        new ActionExecutor(
            engine.writer(),
            DecisionViews.of(engine.live()),
            engine.aggregates(),
            externalChecks,
            evidence,
            settings.clock(),
            recorder,
            recorder::status);
    router.onAsync(
        ExecuteActions.class, command -> writer.execute(command).thenApply(this::executed));

    var dryRunner = new DryRunner(externalChecks, settings.clock());
    dryRuns = new DryRunAudit(writer);
    router.onAsync(
        PlanActions.class,
        query -> {
          var request = PreparedRequest.of(query.actor(), query.request());
          return dryRuns.release(
              store.read(snapshot -> dryRunner.plan(DecisionViews.of(snapshot), request)));
        });
    router.onAsync(
        PreflightActions.class,
        query -> {
          var request = PreparedRequest.of(query.actor(), query.request());
          return dryRuns.release(
              store.read(snapshot -> dryRunner.preflight(DecisionViews.of(snapshot), request)));
        });
    router.on(ExplainRecord.class, new RecordExplainer(store, engine.programs())::explain);
    router.on(FetchEvidence.class, new EvidenceReader(store, evidence)::fetch);

    var verifier = new ProgramVerifier(installed, evidence.maxBytes());
    deployer =
        new Deployer(
            store,
            engine.writer(),
            engine.live(),
            engine.rebuilder(),
            engine.aggregates(),
            verifier,
            settings.clock());
    var history = new DeploymentHistory(store);
    router.on(PlanDeployment.class, verifier::plan);
    router.on(ApplyDeployment.class, deployer::apply);
    router.on(GetDeployment.class, history::get);
    router.on(ListDeployments.class, history::list);
  }

  ActionExecutor writer() {
    return writer;
  }

  DryRunAudit dryRuns() {
    return dryRuns;
  }

  EffectPlanner recorder() {
    return recorder;
  }

  /** Sets what runs once a request's effects are durable. */
  void afterPlanning(Runnable listener) {
    afterPlanning = listener;
  }

  private ActionRecord executed(ActionRecord record) {
    if (!record.effects().isEmpty()) {
      afterPlanning.run();
    }
    return record;
  }

  Installed installed() {
    return installed;
  }

  List<Capabilities> capabilities() {
    return Stream.concat(
            Stream.of(evidence.capabilities()),
            policies.all().stream().map(PolicyAdapter::capabilities))
        .toList();
  }

  void deployFile(ProgramSource source) {
    try {
      deployer.applyFile(source);
    } catch (RefusedException refused) {
      throw new StartupException(refused.problem().message(), refused);
    }
  }

  @Override
  public void close() {
    policies.close();
    ownStore.ifPresent(TimeLimitedEvidenceStore::close);
  }
}
