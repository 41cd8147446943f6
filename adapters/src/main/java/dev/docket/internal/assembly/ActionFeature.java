package dev.docket.internal.assembly;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.FetchEvidence;
import dev.docket.action.PlanActions;
import dev.docket.action.PreflightActions;
import dev.docket.explanation.Plan;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.execution.ActionExecutor;
import dev.docket.internal.action.execution.DryRunAudit;
import dev.docket.internal.action.execution.DryRunner;
import dev.docket.internal.action.execution.ExecutionView;
import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.action.execution.RequestDecider;
import dev.docket.internal.delivery.EffectAdapterRegistry;
import dev.docket.internal.effect.EffectPlanner;
import dev.docket.internal.effect.EffectPrograms;
import dev.docket.internal.projection.audit.EvidenceReader;
import dev.docket.internal.projection.audit.RecordExplainer;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadStore;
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
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Wires up executing, dry-running and explaining actions, with their policies and evidence. */
final class ActionFeature implements AutoCloseable {
  private final ReadStore store;
  private final ProgramCache programs;
  private final PolicyRegistry policies;
  private final Optional<TimeLimitedEvidenceStore> customStore;
  private final EvidenceStore evidence;
  private final DryRunAudit dryRuns;
  private final Installed installed;
  private final ExternalChecks externalChecks;

  private final EffectPrograms effectPrograms;
  private final ActionExecutor executor;
  private ActionExecutor.@Nullable Erasures erasures;
  private Runnable afterPlanning = () -> {};

  ActionFeature(
      DocketSettings settings,
      Engine engine,
      Router router,
      EffectAdapterRegistry adapterRegistry) {
    store = engine.store();
    programs = engine.programs();
    policies = new PolicyRegistry(settings.adapters(PolicyAdapter.class));
    customStore = settings.adapter(EvidenceStore.class).map(TimeLimitedEvidenceStore::new);
    evidence =
        customStore.isPresent()
            ? customStore.orElseThrow()
            : new EvidenceTable(engine.live(), store);
    installed =
        new Installed(
            adapterRegistry.declarations(),
            policies.all().stream().map(PolicyAdapter::binding).toList());
    externalChecks = ExternalChecks.of(policies::permits, adapterRegistry::obstacle);

    ExecutionView view = DecisionViews.of(engine.live(), programs);
    effectPrograms = new EffectPrograms(view);
    executor =
        new ActionExecutor(
            engine.writer(),
            view,
            engine.aggregates(),
            new RequestDecider(view, externalChecks, evidence),
            new EffectPlanner(
                engine.writer(),
                engine.aggregates(),
                effectPrograms,
                OutboxModel.watches(engine.live())),
            settings.clock());
    router.onAsync(
        ExecuteActions.class,
        command -> executor.execute(command, requireNonNull(erasures)).thenApply(this::executed));

    var dryRunner = new DryRunner(externalChecks, settings.clock());
    dryRuns = new DryRunAudit(engine.writer());
    router.onAsync(
        PlanActions.class, query -> dryRun(query.actor(), query.request(), dryRunner::plan));
    router.onAsync(
        PreflightActions.class,
        query -> dryRun(query.actor(), query.request(), dryRunner::preflight));
    router.on(ExplainRecord.class, new RecordExplainer(store, engine.programs())::explain);
    router.on(FetchEvidence.class, new EvidenceReader(store, evidence)::fetch);
  }

  ActionExecutor executor() {
    return executor;
  }

  ExternalChecks externalChecks() {
    return externalChecks;
  }

  DryRunAudit dryRuns() {
    return dryRuns;
  }

  EffectPrograms effectPrograms() {
    return effectPrograms;
  }

  /** Sets what runs once a request's effects are durable. */
  void afterPlanning(Runnable listener) {
    afterPlanning = listener;
  }

  /** Sets what the answer to a request that erases waits for. */
  void eraseWith(ActionExecutor.Erasures eraser) {
    erasures = eraser;
  }

  EvidenceStore evidence() {
    return evidence;
  }

  private CompletableFuture<Plan> dryRun(
      Actor actor,
      ActionRequest sent,
      BiFunction<ExecutionView, PreparedRequest, DryRunAudit.Pending<Plan>> run) {
    var request = PreparedRequest.of(actor, sent);
    return dryRuns.release(
        store.read(snapshot -> run.apply(DecisionViews.of(snapshot, programs), request)));
  }

  private ActionRecord executed(ActionRecord record) {
    if (!record.effects().isEmpty()) {
      afterPlanning.run();
    }
    return record;
  }

  long maxEvidenceBytes() {
    return evidence.maxBytes();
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

  @Override
  public void close() {
    policies.close();
    customStore.ifPresent(TimeLimitedEvidenceStore::close);
  }
}
