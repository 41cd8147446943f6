package dev.docket.record;

import dev.docket.log.StoredAs;
import dev.docket.log.StreamId;
import dev.docket.receipt.Receipt;
import dev.docket.receipt.ReceiptSlot;

/**
 * Maps an idempotency key, which belongs to one tenant and actor, to a record. It is stored on that
 * record's stream.
 */
@StoredAs("action.receipt")
public record ActionReceipt(String actor, String key, String fingerprint, String record)
    implements Receipt {
  public static ReceiptSlot slot(String tenant, String actor, String key) {
    return ReceiptSlot.of(StreamId.of("actor", tenant, actor), key);
  }

  @Override
  public ReceiptSlot slot(StreamId stream) {
    return slot(stream.tenant(), actor, key);
  }
}
