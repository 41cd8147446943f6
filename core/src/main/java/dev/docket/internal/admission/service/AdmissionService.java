package dev.docket.internal.admission.service;

import dev.docket.admission.AdmissionError;
import dev.docket.admission.ApplyGraph;
import dev.docket.admission.Cancellable;
import dev.docket.admission.ClusterRequest;
import dev.docket.admission.DeleteCluster;
import dev.docket.admission.GetCluster;
import dev.docket.admission.GetSpec;
import dev.docket.admission.Initialize;
import dev.docket.admission.ListClusters;
import dev.docket.admission.ListHistory;
import dev.docket.admission.Mutation;
import dev.docket.admission.PlanGraph;
import dev.docket.admission.ReadEvents;
import dev.docket.admission.ResubmitRun;
import dev.docket.admission.RetryRun;
import dev.docket.admission.StopRun;
import dev.docket.admission.UpdateRun;
import dev.docket.admission.WatchRun;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.Verdict;
import dev.docket.identity.Roles;
import dev.docket.internal.admission.cluster.AdmissionStore;
import dev.docket.internal.admission.cluster.CheckedCluster;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.json.Json;
import dev.docket.internal.support.Router;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * The handlers of admission's requests, over one store and one verifier. Each checks the actor's
 * role first.
 */
public final class AdmissionService implements AutoCloseable {
  private final AdmissionStore store;
  private final VerifierPool verifierPool;
  private final MutationHandler mutations;
  private final RunWatcherRegistry registry;

  public AdmissionService(AdmissionStore store, GraphVerifier verifier, Clock clock) {
    this.store = store;
    this.verifierPool = new VerifierPool(verifier);
    this.mutations = new MutationHandler(store, verifierPool, clock);
    this.registry = new RunWatcherRegistry(store);
  }

  public void register(Router router) {
    router.on(Initialize.class, this::initialize);
    router.onAsync(PlanGraph.class, this::plan);
    router.on(GetCluster.class, this::get);
    router.onAsync(ApplyGraph.class, this::mutate);
    router.onAsync(UpdateRun.class, this::mutate);
    router.onAsync(StopRun.class, this::mutate);
    router.onAsync(RetryRun.class, this::mutate);
    router.onAsync(ResubmitRun.class, this::mutate);
    router.onAsync(DeleteCluster.class, this::mutate);
    router.onAsync(cancellables(), request -> mutate(request.command(), request.cancelled()));
    router.on(WatchRun.class, watch -> registry.open(requireOperator(watch), watch));
    router.on(
        ReadEvents.class,
        read -> store.read(requireOperator(read), view -> RunEventReader.page(view, read)));
    router.on(
        ListHistory.class,
        list ->
            store.read(requireOperatorOrAuditor(list), view -> ClusterHistory.page(view, list)));
    router.on(
        GetSpec.class,
        get -> store.read(requireOperatorOrAuditor(get), view -> ClusterHistory.spec(view, get)));
    router.on(ListClusters.class, this::clusters);
  }

  /** Ends every watch, and waits for the verifications in progress. */
  @Override
  public void close() {
    registry.close();
    verifierPool.close();
  }

  private Initialize.Result initialize(Initialize request) {
    ClusterId cluster = requireOperator(request);
    if (!Initialize.VERSION.equals(request.protocolVersion())) {
      throw AdmissionError.UNSUPPORTED_PROTOCOL_VERSION.refusal(
          Json.object()
              .put("requestedProtocolVersion", request.protocolVersion())
              .put("supportedProtocolVersion", Initialize.VERSION));
    }
    return new Initialize.Result(
        Initialize.VERSION,
        new Initialize.Capabilities(verifierPool.profiles(), false, false),
        store.read(cluster, CheckedCluster::of).status());
  }

  private CompletableFuture<PlanGraph.Result> plan(PlanGraph request) {
    return verifierPool.verify(
        requireOperator(request).tenant(),
        request.graph(),
        verdict ->
            verdict instanceof Verdict.Verified verified
                ? new PlanGraph.Result(true, List.of(), verified.compiled().bounds())
                : new PlanGraph.Result(false, ((Verdict.Rejected) verdict).diagnostics(), null));
  }

  private GetCluster.Result get(GetCluster request) {
    CheckedCluster checked = store.read(requireOperator(request), CheckedCluster::of);
    String latest = checked.status().atCursor();
    if (request.atCursor() != null && !request.atCursor().equals(latest)) {
      throw AdmissionError.INVALID_PHASE.refusal("currentCursor", latest);
    }
    return new GetCluster.Result(checked.spec(), checked.status(), latest);
  }

  private <R> CompletableFuture<R> mutate(Mutation<R> mutation) {
    return mutate(mutation, () -> false);
  }

  private <R> CompletableFuture<R> mutate(Mutation<R> mutation, BooleanSupplier cancelled) {
    return mutations.submit(requireOperator(mutation), mutation, cancelled);
  }

  private ListClusters.Page clusters(ListClusters request) {
    request.actor().require(Roles.OPERATOR, Roles.AUDITOR);
    int limit = request.limit();
    List<ListClusters.Entry> found =
        store.clusters(
            request.actor().tenant(), Objects.requireNonNullElse(request.after(), ""), limit + 1);
    return found.size() > limit
        ? new ListClusters.Page(List.copyOf(found.subList(0, limit)), found.get(limit - 1).name())
        : new ListClusters.Page(found, null);
  }

  private static ClusterId requireOperator(ClusterRequest<?> request) {
    request.actor().require(Roles.OPERATOR);
    return ClusterId.of(request.actor(), request.cluster());
  }

  private static ClusterId requireOperatorOrAuditor(ClusterRequest<?> request) {
    request.actor().require(Roles.OPERATOR, Roles.AUDITOR);
    return ClusterId.of(request.actor(), request.cluster());
  }

  @SuppressWarnings("unchecked") // One class stands for the wrappers of all six commands.
  private static Class<Cancellable<Object>> cancellables() {
    return (Class<Cancellable<Object>>) (Class<?>) Cancellable.class;
  }
}
