package dev.docket.receipt;

import dev.docket.log.StreamId;

/** An event that uses up an idempotency key. */
public interface Receipt {
  String key();

  String fingerprint();

  /** The key within its scope. By default a key belongs to the stream that its receipt is on. */
  default ReceiptSlot slot(StreamId stream) {
    return ReceiptSlot.of(stream, key());
  }
}
