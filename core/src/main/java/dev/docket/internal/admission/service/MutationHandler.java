package dev.docket.internal.admission.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.docket.admission.AdmissionError;
import dev.docket.admission.ApplyGraph;
import dev.docket.admission.ClusterStatus;
import dev.docket.admission.Mutation;
import dev.docket.graph.GraphDiff;
import dev.docket.graph.Verdict;
import dev.docket.internal.admission.cluster.AdmissionStore;
import dev.docket.internal.admission.cluster.CheckedCluster;
import dev.docket.internal.admission.cluster.ClusterCommand;
import dev.docket.internal.admission.cluster.ClusterCommand.AdmitGraph;
import dev.docket.internal.admission.cluster.ClusterCommand.ControlRun;
import dev.docket.internal.admission.cluster.ClusterDecider;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.admission.cluster.ClusterOutcome;
import dev.docket.internal.admission.cluster.ClusterReceipt;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * Prepares a mutation and commits it. The graph of an apply is verified first, outside the writer.
 */
record MutationHandler(AdmissionStore store, VerifierPool verifierPool, Clock clock) {

  <R> CompletableFuture<R> submit(
      ClusterId cluster, Mutation<R> request, BooleanSupplier cancelled) {
    if (request instanceof ApplyGraph apply) {
      return apply(cluster, apply, cancelled).thenApply(request.resultType()::cast);
    }
    return store
        .commit(new ControlRun(request, ClusterCommand.fingerprintOf(request), now()), cancelled)
        .thenApply(outcome -> outcome.answer(request.resultType()));
  }

  private CompletableFuture<ApplyGraph.Result> apply(
      ClusterId cluster, ApplyGraph apply, BooleanSupplier cancelled) {
    requireOneMode(apply);
    String key = apply.idempotencyKey();
    if (key == null) {
      return verifierPool.verify(
          cluster.tenant(), apply.graph(), verdict -> dryRun(cluster, apply, approved(verdict)));
    }
    String fingerprint = ClusterCommand.fingerprintOf(apply);
    Optional<ClusterReceipt> earlier = store.read(cluster, view -> view.receipt(key));
    if (earlier.isPresent()) {
      return completedFuture(
          ClusterOutcome.ofUsedKey(earlier.get(), fingerprint).answer(apply.resultType()));
    }
    return verifierPool
        .verify(
            cluster.tenant(),
            apply.graph(),
            verdict -> admit(cluster, apply, fingerprint, approved(verdict)))
        .thenCompose(command -> store.commit(command, cancelled))
        .thenApply(outcome -> outcome.answer(apply.resultType()));
  }

  private AdmitGraph admit(
      ClusterId cluster, ApplyGraph apply, String fingerprint, Verdict.Verified verified) {
    String identity = verified.compiled().identity();
    store.read(cluster, CheckedCluster::of); // Fails if the read model and log disagree.
    return new AdmitGraph(apply, fingerprint, now(), verified, identity);
  }

  /** Refuses members that don't go with a dry run, and the lack of a key in any other. */
  private static void requireOneMode(ApplyGraph apply) {
    if (apply.dryRun() && apply.idempotencyKey() != null) {
      throw AdmissionError.schemaViolation("dry-run apply must omit idempotencyKey");
    }
    if (apply.dryRun() && apply.input() != null) {
      throw AdmissionError.schemaViolation("dry-run apply must omit input");
    }
    if (!apply.dryRun() && apply.idempotencyKey() == null) {
      throw AdmissionError.schemaViolation("an apply that commits needs an idempotencyKey");
    }
  }

  private ApplyGraph.Result dryRun(ClusterId cluster, ApplyGraph apply, Verdict.Verified verified) {
    CheckedCluster checked = store.read(cluster, CheckedCluster::of);
    ClusterStatus status = checked.status();
    ClusterDecider.requireGeneration(status, apply.ifGeneration());
    GraphDiff diff = GraphDiff.between(checked.compiled(), verified.compiled());
    return new ApplyGraph.Result(
        status.observedGeneration(), status.currentRunId(), status.phase(), false, diff);
  }

  private Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MICROS);
  }

  static Verdict.Verified approved(Verdict verdict) {
    if (verdict instanceof Verdict.Rejected rejected) {
      throw AdmissionError.GRAPH_INVALID.refusal("diagnostics", rejected.diagnostics());
    }
    var verified = (Verdict.Verified) verdict;
    Optional<String> repeated = verified.compiled().repeatedName();
    if (repeated.isPresent()) {
      throw AdmissionError.GRAPH_INVALID.refusal(
          "reason", "the verifier gave two nodes the name " + repeated.get());
    }
    return verified;
  }
}
