package dev.docket.internal.admission.cluster;

import static java.util.Objects.requireNonNull;

import dev.docket.admission.AdmissionError;
import dev.docket.admission.ApplyGraph;
import dev.docket.admission.Mutation;
import dev.docket.graph.Verdict;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.JsonWeight;
import dev.docket.internal.json.ProtocolJson;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCommand;
import java.time.Instant;

/**
 * A command to the {@link Cluster} aggregate: a caller's request, with the slow work on it already
 * done outside the writer.
 */
public sealed interface ClusterCommand extends AggregateCommand<ClusterOutcome> {
  /**
   * Larger than the params of any JSON-RPC message, even after canonical JSON has expanded numbers
   * and a graph's defaults.
   */
  int MAX_PARAMS_BYTES = 4 * ProtocolJson.MAX_MESSAGE_BYTES;

  /**
   * Admits a graph that the verifier has approved.
   *
   * @param identity of the verified graph, which takes a hash of the whole graph to compute
   */
  record AdmitGraph(
      ApplyGraph request, String fingerprint, Instant at, Verdict.Verified verdict, String identity)
      implements ClusterCommand {
    /** The graph is held twice: as it was sent and as it was compiled. */
    @Override
    public long heapBytes() {
      return ClusterCommand.super.heapBytes() + JsonWeight.heapBytes(request.graph().toJson());
    }
  }

  /** Updates, stops, retries, resubmits or deletes the current run. */
  record ControlRun(Mutation<?> request, String fingerprint, Instant at)
      implements ClusterCommand {}

  Mutation<?> request();

  String fingerprint();

  Instant at();

  default String key() {
    return requireNonNull(request().idempotencyKey());
  }

  default ClusterId cluster() {
    return new ClusterId(request().actor().tenant(), request().cluster());
  }

  @Override
  default StreamId stream() {
    return cluster().stream();
  }

  @Override
  default boolean maySpeculate() {
    return true;
  }

  @Override
  default long heapBytes() {
    return JsonWeight.heapBytes(request().params());
  }

  /** Two uses of a key are the same request exactly when their fingerprints are equal. */
  static String fingerprintOf(Mutation<?> request) {
    byte[] canonical =
        CanonicalJson.bytes(
            Json.object().put("method", request.method()).set("params", request.params()));
    if (canonical.length > MAX_PARAMS_BYTES) {
      throw AdmissionError.schemaViolation(
          "the params are larger than " + MAX_PARAMS_BYTES + " bytes");
    }
    return Sha256.hex(canonical);
  }
}
