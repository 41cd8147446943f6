package dev.docket.action;

import dev.docket.value.Values;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One action on one instance. {@code create} takes the caller's id or makes one. */
public record ActionCommand(
    String action,
    @Nullable String id,
    @Nullable Long ifVersion,
    Values payload,
    Map<String, Attachment> evidence) {

  /** A document offered as evidence. */
  public record Attachment(String mediaType, String base64) {}

  public static ActionCommand of(String action, @Nullable String id, Map<String, ?> payload) {
    return new ActionCommand(action, id, null, Values.of(payload), Map.of());
  }

  public ActionCommand withVersion(long ifVersion) {
    return new ActionCommand(action, id, ifVersion, payload, evidence);
  }

  public ActionCommand withEvidence(String name, String mediaType, byte[] content) {
    var more = new LinkedHashMap<>(evidence);
    more.put(name, new Attachment(mediaType, Base64.getEncoder().encodeToString(content)));
    return new ActionCommand(action, id, ifVersion, payload, more);
  }
}
