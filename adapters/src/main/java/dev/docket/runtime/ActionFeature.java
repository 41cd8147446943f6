package dev.docket.runtime;

import dev.docket.action.ActionRecord;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.FetchEvidence;
import dev.docket.action.PlanActions;
import dev.docket.action.PreflightActions;
import dev.docket.api.Router;
import dev.docket.decision.Advice;
import dev.docket.delivery.Switchboard;
import dev.docket.deploying.Deployer;
import dev.docket.deploying.DeploymentHistory;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.GetDeployment;
import dev.docket.deployment.ListDeployments;
import dev.docket.deployment.PlanDeployment;
import dev.docket.deployment.ProgramVerifier;
import dev.docket.effect.EffectRecorder;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.jdbc.EvidenceTable;
import dev.docket.link.Installed;
import dev.docket.outbox.Outbox;
import dev.docket.port.BoundPolicies;
import dev.docket.port.Capabilities;
import dev.docket.port.EvidenceStore;
import dev.docket.port.PolicyAdapter;
import dev.docket.port.TimeLimitedEvidenceStore;
import dev.docket.readmodel.Store;
import dev.docket.record.ActionWriter;
import dev.docket.record.DryRunAudit;
import dev.docket.record.PreparedRequest;
import dev.docket.record.Rehearsal;
import dev.docket.records.EvidenceReader;
import dev.docket.records.Explainer;
import dev.docket.records.Views;
import dev.docket.source.ProgramSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Wires up executing, dry-running and explaining actions, and deploying their program. */
final class ActionFeature implements AutoCloseable {
  private final BoundPolicies policies;
  private final Optional<TimeLimitedEvidenceStore> ownStore;
  private final EvidenceStore evidence;
  private final DryRunAudit dryRuns;
  private final Installed installed;
  private final Deployer deployer;
  private final EffectRecorder recorder;
  private final ActionWriter writer;
  private Runnable afterPlanning = () -> {};

  ActionFeature(DocketSettings settings, Engine engine, Router router, Switchboard switchboard) {
    Store store = engine.store();
    policies = new BoundPolicies(settings.adapters(PolicyAdapter.class));
    ownStore =
        settings.adapters(EvidenceStore.class).stream()
            .findFirst()
            .map(TimeLimitedEvidenceStore::new);
    evidence =
        ownStore.isPresent() ? ownStore.orElseThrow() : new EvidenceTable(engine.live(), store);
    installed =
        new Installed(
            switchboard.declarations(),
            policies.all().stream().map(PolicyAdapter::binding).toList());
    Advice advice = Advice.of(policies::permits, switchboard::obstacle);

    recorder =
        new EffectRecorder(
            Views.of(engine.live()),
            Outbox.watches(engine.live()),
            engine.aggregates(),
            generation -> engine.programs().generation(engine.live().log(), generation));
    writer =
        new ActionWriter(
            engine.writer(),
            Views.of(engine.live()),
            engine.aggregates(),
            advice,
            evidence,
            settings.clock(),
            recorder,
            recorder::status);
    router.onAsync(
        ExecuteActions.class, command -> writer.execute(command).thenApply(this::executed));

    var rehearsal = new Rehearsal(advice, settings.clock());
    dryRuns = new DryRunAudit(writer);
    router.onAsync(
        PlanActions.class,
        query -> {
          var request = PreparedRequest.of(query.actor(), query.request());
          return dryRuns.release(
              store.read(snapshot -> rehearsal.plan(Views.of(snapshot), request)));
        });
    router.onAsync(
        PreflightActions.class,
        query -> {
          var request = PreparedRequest.of(query.actor(), query.request());
          return dryRuns.release(
              store.read(snapshot -> rehearsal.preflight(Views.of(snapshot), request)));
        });
    router.on(ExplainRecord.class, new Explainer(store, engine.programs())::explain);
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

  ActionWriter writer() {
    return writer;
  }

  DryRunAudit dryRuns() {
    return dryRuns;
  }

  EffectRecorder recorder() {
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
