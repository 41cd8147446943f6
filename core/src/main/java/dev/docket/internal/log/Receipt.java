package dev.docket.internal.log;

import dev.docket.error.ErrorCode;

/** An event that uses up an idempotency key. */
public interface Receipt {
  String key();

  String fingerprint();

  /** Returns this, or throws {@code IDEMPOTENCY_REUSE} if it answered another request. */
  default Receipt requireFingerprint(String fingerprint) {
    if (!fingerprint().equals(fingerprint)) {
      throw ErrorCode.IDEMPOTENCY_REUSE.refusal(
          "This idempotency key was used for another request.");
    }
    return this;
  }

  /** The key within its scope. By default a key belongs to the stream that its receipt is on. */
  default ReceiptKey scopedKey(StreamId stream) {
    return ReceiptKey.of(stream, key());
  }
}
