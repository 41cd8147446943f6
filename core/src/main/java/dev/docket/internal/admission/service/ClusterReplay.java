package dev.docket.internal.admission.service;

import static java.util.Objects.requireNonNull;

import dev.docket.admission.ApplyGraph;
import dev.docket.admission.DeleteCluster;
import dev.docket.admission.Mutation;
import dev.docket.admission.ResubmitRun;
import dev.docket.admission.StopRun;
import dev.docket.admission.UpdateRun;
import dev.docket.error.RefusedException;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.Verdict;
import dev.docket.graph.WorkerRegistry;
import dev.docket.internal.admission.cluster.ClusterChange;
import dev.docket.internal.admission.cluster.ClusterCommand;
import dev.docket.internal.admission.cluster.ClusterCommand.AdmitGraph;
import dev.docket.internal.admission.cluster.ClusterCommand.ControlRun;
import dev.docket.internal.admission.cluster.ClusterDecider;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.admission.cluster.ClusterJournal;
import dev.docket.internal.admission.cluster.ClusterOutcome;
import dev.docket.internal.admission.cluster.ClusterReceipt;
import dev.docket.internal.admission.cluster.ClusterSeed;
import dev.docket.internal.admission.cluster.ClusterState;
import dev.docket.internal.json.Json;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides one cluster's changes again from its stream alone. Each graph is verified against the
 * descriptors in its seed, so the current worker registry has no effect.
 */
public final class ClusterReplay {
  private static final Map<String, Class<? extends Mutation<?>>> REQUESTS =
      Map.of(
          "apply",
          ApplyGraph.class,
          "update",
          UpdateRun.class,
          "stop",
          StopRun.class,
          "resubmit",
          ResubmitRun.class,
          "delete",
          DeleteCluster.class);

  private final ClusterId cluster;
  private final Function<WorkerRegistry, GraphVerifier> verifiers;
  private ClusterState state = ClusterState.NEW;
  private @Nullable ClusterSeed seed;
  private @Nullable ClusterJournal journal;

  /** A recorded change, and the outcome of deciding the same request again. */
  public record Comparison(ClusterOutcome.Accepted was, ClusterOutcome now) {
    public boolean isIdentical() {
      return Json.text(was.events()).equals(Json.text(now.events()));
    }
  }

  public ClusterReplay(ClusterId cluster, Function<WorkerRegistry, GraphVerifier> verifiers) {
    this.cluster = cluster;
    this.verifiers = verifiers;
  }

  /**
   * Takes the stream's next event. The receipt that ends a change gives a comparison. A receipt
   * with no change before it gives none.
   */
  public Optional<Comparison> accept(Object event) {
    if (event instanceof ClusterSeed next) {
      seed = next;
    } else if (event instanceof ClusterJournal next) {
      journal = next;
    } else if (event instanceof ClusterReceipt receipt && seed != null && journal != null) {
      var change = new ClusterChange(seed, journal);
      var was = new ClusterOutcome.Accepted(change, receipt);
      var comparison = new Comparison(was, decide(change, receipt.key()));
      // Follows the record, so that one divergence causes no others.
      state = state.after(seed).after(journal);
      seed = null;
      journal = null;
      return Optional.of(comparison);
    }
    return Optional.empty();
  }

  private ClusterOutcome decide(ClusterChange change, String key) {
    try {
      return ClusterDecider.decide(
          state, command(request(change, key), change.seed()), Optional.empty(), false);
    } catch (RefusedException refused) {
      return new ClusterOutcome.Refused(refused.problem());
    }
  }

  private ClusterCommand command(Mutation<?> request, ClusterSeed given) {
    String fingerprint = ClusterCommand.fingerprintOf(request);
    if (request instanceof ApplyGraph apply) {
      GraphVerifier verifier = verifiers.apply(WorkerRegistry.of(given.workers()));
      Verdict.Verified verified = MutationHandler.approved(verifier.verify(apply.graph()));
      return new AdmitGraph(
          apply, fingerprint, given.at(), verified, verified.compiled().identity());
    }
    return new ControlRun(request, fingerprint, given.at());
  }

  /** A seed names its params as the request record names its components. */
  private Mutation<?> request(ClusterChange change, String key) {
    ClusterSeed given = change.seed();
    ObjectNode params = given.params().deepCopy().put("idempotencyKey", key);
    ClusterSeed.Start start = given.start();
    if (change.journal() instanceof ClusterJournal.Admitted admitted) {
      params.set("graph", admitted.spec().toJson()).set("input", requireNonNull(start).input());
    } else if (start != null && !start.inherited()) {
      params.set("replacementInput", start.input());
    }
    params.put("cluster", cluster.name()).set("actor", Json.tree(given.actor()));
    return Json.MAPPER.treeToValue(params, requireNonNull(REQUESTS.get(given.method())));
  }
}
