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
import dev.docket.internal.admission.cluster.ClusterView;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Prepares a mutation and commits it. The graph of an apply is verified first, outside the writer.
 */
record MutationHandler(AdmissionStore store, VerifierPool verifierPool, Clock clock) {

  /**
   * All that an apply reads, from one snapshot.
   *
   * @param damage why the cluster cannot be trusted, which the protocol reports after the verdict
   */
  private record Before(@Nullable ClusterReceipt receipt, @Nullable IllegalStateException damage) {
    static Before in(ClusterView view, String key) {
      Optional<ClusterReceipt> receipt = view.receipt(key);
      try {
        if (receipt.isEmpty()) {
          var unused = CheckedCluster.of(view);
        }
        return new Before(receipt.orElse(null), null);
      } catch (IllegalStateException damage) {
        return new Before(null, damage);
      }
    }
  }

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
    Before before = store.read(cluster, view -> Before.in(view, key));
    if (before.receipt() != null) {
      return completedFuture(
          ClusterOutcome.ofUsedKey(before.receipt(), fingerprint).answer(apply.resultType()));
    }
    return verifierPool
        .verify(
            cluster.tenant(),
            apply.graph(),
            verdict -> admit(apply, fingerprint, approved(verdict), before))
        .thenCompose(command -> store.commit(command, cancelled))
        .thenApply(outcome -> outcome.answer(apply.resultType()));
  }

  private AdmitGraph admit(
      ApplyGraph apply, String fingerprint, Verdict.Verified verified, Before before) {
    if (before.damage() != null) {
      throw before.damage();
    }
    return new AdmitGraph(apply, fingerprint, now(), verified, verified.compiled().identity());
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
