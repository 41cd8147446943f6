package dev.docket.proof;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A signed statement that the log had a link at a position. Whoever keeps one can tell a log that
 * grew from one that was cut or rewritten.
 *
 * @param link in hexadecimal
 * @param at when it was signed. It stays text, as it was signed
 * @param publicKey X.509, in Base64: the body of a PEM {@code PUBLIC KEY}
 * @param signature in Base64
 * @param logs where there are several, the further logs' own checkpoints by name. This one is that
 *     of {@code main}
 */
public record Checkpoint(
    int format,
    long position,
    String link,
    String at,
    String publicKey,
    String signature,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Checkpoint> logs) {

  public Checkpoint {
    logs = logs == null ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(logs));
  }

  /** The checkpoint of one log. */
  public Checkpoint(
      int format, long position, String link, String at, String publicKey, String signature) {
    this(format, position, link, at, publicKey, signature, Map.of());
  }

  public Checkpoint withLogs(Map<String, Checkpoint> further) {
    return new Checkpoint(format, position, link, at, publicKey, signature, further);
  }
}
