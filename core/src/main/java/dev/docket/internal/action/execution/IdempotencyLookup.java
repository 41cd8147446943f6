package dev.docket.internal.action.execution;

import dev.docket.action.Status;
import dev.docket.error.ErrorCode;
import dev.docket.internal.action.record.ActionReceipt;
import dev.docket.internal.action.record.StoredRecord;
import java.util.Optional;

/**
 * Looks up the record that a request's idempotency key already belongs to. Execute and preflight
 * share it.
 */
final class IdempotencyLookup {
  private IdempotencyLookup() {}

  /**
   * The record that the key belongs to. Throws {@code IDEMPOTENCY_REUSE} if that had other
   * commands.
   */
  static Optional<StoredRecord> find(ExecutionView view, PreparedRequest request) {
    return request
        .receiptKey()
        .flatMap(key -> view.receipts().find(key))
        .map(receipt -> (ActionReceipt) receipt.requireFingerprint(request.fingerprint()))
        .map(
            receipt ->
                StoredRecord.read(view.log(), request.actor().tenant(), receipt.record())
                    .orElseThrow());
  }

  /** Whether the request resumes the record. If not, the record is the request's answer. */
  static boolean resumes(PreparedRequest request, StoredRecord record) {
    if (!request.request().resume() || record.status() != Status.PARTIAL) {
      return false;
    }
    if (record.attempts().size() >= Action.MAX_ATTEMPTS) {
      throw ErrorCode.BUDGET_EXCEEDED.refusal(
          "A record takes "
              + Action.MAX_ATTEMPTS
              + " attempts. Send the remaining commands under a new key.");
    }
    return true;
  }
}
