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
import dev.docket.internal.action.decision.FunctionAnswers;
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
import dev.docket.internal.projection.personal.ErasurePreview;
import dev.docket.internal.store.EvidenceTable;
import dev.docket.internal.support.BoundAdapters;
import dev.docket.internal.support.Router;
import dev.docket.internal.support.TimeLimitedEvidenceStore;
import dev.docket.link.Installed;
import dev.docket.port.Capabilities;
import dev.docket.port.EvidenceStore;
import dev.docket.port.FunctionAdapter;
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
  private final BoundAdapters<PolicyAdapter> policies;
  private final BoundAdapters<FunctionAdapter> functions;
  private final Optional<TimeLimitedEvidenceStore> customStore;
  private final EvidenceStore evidence;
  private final DryRunAudit dryRuns;
  private final ErasurePreview preview;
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
      EffectAdapterRegistry adapterRegistry,
      ErasurePreview preview) {
    this.preview = preview;
    store = engine.store();
    programs = engine.programs();
    policies =
        new BoundAdapters<>(
            "policy", settings.adapters(PolicyAdapter.class), PolicyAdapter::binding);
    functions =
        new BoundAdapters<>(
            "function", settings.adapters(FunctionAdapter.class), FunctionAdapter::binding);
    customStore = settings.adapter(EvidenceStore.class).map(TimeLimitedEvidenceStore::new);
    evidence =
        customStore.isPresent()
            ? customStore.orElseThrow()
            : new EvidenceTable(engine.live(), store, engine.files());
    installed =
        new Installed(
            adapterRegistry.declarations(),
            policies.bindings(),
            Installed.BUILT_IN.verifiers(),
            functions.bindings());
    externalChecks =
        ExternalChecks.of(
            question ->
                policies.ask(
                    question.binding(), question.token(), policy -> policy.permits(question)),
            call ->
                functions.ask(
                    call.binding(),
                    call.token(),
                    function -> FunctionAnswers.toJson(function.call(call))),
            adapterRegistry::obstacle);

    ExecutionView view = DecisionViews.of(engine);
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
    router.onAsync(ExecuteActions.class, command -> execute(command, null));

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

  CompletableFuture<ActionRecord> execute(
      ExecuteActions command, ActionExecutor.@Nullable AssignedRecord assigned) {
    return executor.execute(command, assigned, requireNonNull(erasures)).thenApply(this::executed);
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

  /** Null where the log's own database holds documents and files. */
  @Nullable EvidenceStore externalEvidence() {
    return customStore.orElse(null);
  }

  private CompletableFuture<Plan> dryRun(
      Actor actor,
      ActionRequest sent,
      BiFunction<ExecutionView, PreparedRequest, DryRunner.Result> run) {
    var request = PreparedRequest.of(actor, sent);
    DryRunner.Result result =
        store.read(
            snapshot -> run.apply(DecisionViews.of(snapshot.withFixedPlans(), programs), request));
    DryRunAudit.Pending<Plan> plan = result.plan();
    return dryRuns.release(
        result.erasures() == null
            ? plan
            : new DryRunAudit.Pending<>(
                preview.addTo(plan.answer(), result.erasures()), plan.refusals()));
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
    return Stream.of(
            Stream.of(evidence.capabilities()),
            policies.all().stream().map(PolicyAdapter::capabilities),
            functions.all().stream().map(FunctionAdapter::capabilities))
        .flatMap(each -> each)
        .toList();
  }

  @Override
  public void close() {
    policies.close();
    functions.close();
    customStore.ifPresent(TimeLimitedEvidenceStore::close);
  }
}
