package dev.docket.internal.admission.cluster;

import dev.docket.admission.AdmissionError;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The decision on a command to a cluster. */
public sealed interface ClusterOutcome {
  /** The events to append, in this order and all or none. */
  default List<Object> events() {
    return List.of();
  }

  /** The caller's answer. A refusal is thrown. */
  <R> R answer(Class<R> resultType);

  /**
   * The first success under an idempotency key. Its last event is the receipt, which is the only
   * one if nothing changed.
   */
  record Accepted(@Nullable ClusterChange change, ClusterReceipt receipt)
      implements ClusterOutcome {
    @Override
    public List<Object> events() {
      return change == null ? List.of(receipt) : List.of(change.seed(), change.journal(), receipt);
    }

    @Override
    public <R> R answer(Class<R> resultType) {
      return Json.MAPPER.treeToValue(receipt.result(), resultType);
    }
  }

  /** The same request has succeeded before. */
  record Replayed(ClusterReceipt receipt) implements ClusterOutcome {
    @Override
    public <R> R answer(Class<R> resultType) {
      return Json.MAPPER.treeToValue(receipt.result().deepCopy().put("deduped", true), resultType);
    }
  }

  /** Nothing is written, and the idempotency key stays unused. */
  record Refused(Problem problem) implements ClusterOutcome {
    @Override
    public <R> R answer(Class<R> resultType) {
      throw new RefusedException(problem);
    }
  }

  /** The outcome of any request whose key has this receipt already. */
  static ClusterOutcome ofUsedKey(ClusterReceipt receipt, String fingerprint) {
    return receipt.fingerprint().equals(fingerprint)
        ? new Replayed(receipt)
        : new Refused(AdmissionError.IDEMPOTENCY_REUSE.refusal().problem());
  }
}
