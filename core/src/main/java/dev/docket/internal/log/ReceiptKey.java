package dev.docket.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Sha256;

/** The digest of an idempotency key and its scope. At most one receipt is stored under each. */
public record ReceiptKey(String digest) {
  public static final int MAX_KEY_LENGTH = 256;

  public static ReceiptKey of(StreamId scope, String key) {
    return new ReceiptKey(Sha256.hex((scope.encode() + '\0' + key).getBytes(UTF_8)));
  }
}
