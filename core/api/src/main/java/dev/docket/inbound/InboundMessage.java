package dev.docket.inbound;

import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * A webhook as it arrived.
 *
 * @param headers by name in lower case
 * @param body the bytes as they were sent, which a signature covers
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record InboundMessage(Map<String, String> headers, byte[] body) {
  public static final int MAX_BYTES = 1 << 20;

  public InboundMessage {
    Map<String, String> lowered = new TreeMap<>();
    headers.forEach((name, value) -> lowered.put(name.toLowerCase(Locale.ROOT), value));
    headers = Collections.unmodifiableMap(lowered);
  }

  /** Empty text if it was not sent. */
  public String header(String name) {
    return headers.getOrDefault(name.toLowerCase(Locale.ROOT), "");
  }
}
