package dev.docket.admission;

import dev.docket.api.Command;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.ProtocolJson;
import dev.docket.internal.json.Sha256;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One of the six commands that share a cluster's idempotency keys. */
public sealed interface Mutation<R> extends Command<R>, ClusterRequest<R>
    permits ApplyGraph, UpdateRun, StopRun, RetryRun, ResubmitRun, DeleteCluster {

  /**
   * Larger than the params of any JSON-RPC message, even after canonical JSON has expanded numbers
   * and a graph's defaults.
   */
  int MAX_PARAMS_BYTES = 4 * ProtocolJson.MAX_MESSAGE_BYTES;

  /** The protocol's name for it. */
  String method();

  /**
   * Its params in the protocol's form, without the idempotency key. Each call makes a new object.
   */
  ObjectNode params();

  @Nullable String idempotencyKey();

  Class<R> resultType();

  /** Two uses of a key are the same request exactly when their fingerprints are equal. */
  default String fingerprint() {
    byte[] canonical =
        CanonicalJson.bytes(Json.object().put("method", method()).set("params", params()));
    if (canonical.length > MAX_PARAMS_BYTES) {
      throw AdmissionError.schemaViolation(
          "the params are larger than " + MAX_PARAMS_BYTES + " bytes");
    }
    return Sha256.hex(canonical);
  }
}
