package dev.docket.internal.action.record;

import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.log.Receipt;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.StreamId;

/**
 * Maps an idempotency key, which belongs to one tenant and actor, to a record. It is stored on that
 * record's stream.
 */
@StoredAs("action.receipt")
public record ActionReceipt(String actor, String key, String fingerprint, String record)
    implements Receipt {
  /** The fingerprint once an erasure has taken values out of the request. */
  public static final String ERASED = "";

  /**
   * Stands for the actor in the receipts of the keys that all of an action's callers share. No
   * rename changes it.
   */
  public static String sharedBy(Program program, ActionDeclaration action) {
    int entity = program.codec(program.blueprint().entity(action.entity())).id();
    return "docket:load:" + entity + "/" + Renames.actionKey(program, entity, action.localName());
  }

  public static ReceiptKey receiptKey(String tenant, String actor, String key) {
    return ReceiptKey.of(StreamId.of("actor", tenant, actor), key);
  }

  @Override
  public ReceiptKey scopedKey(StreamId stream) {
    return receiptKey(stream.tenant(), actor, key);
  }
}
