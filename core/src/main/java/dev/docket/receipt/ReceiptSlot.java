package dev.docket.receipt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.json.Sha256;
import dev.docket.log.StreamId;

/** The digest of an idempotency key and its scope. At most one receipt is stored under each. */
public record ReceiptSlot(String digest) {
  public static final int MAX_KEY_LENGTH = 256;

  public static ReceiptSlot of(StreamId scope, String key) {
    return new ReceiptSlot(Sha256.hex((scope.encode() + '\0' + key).getBytes(UTF_8)));
  }
}
