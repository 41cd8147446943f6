package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Sha256;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Builds a document's storage key. Keys contain users' text, so each segment is escaped to ASCII
 * that has no special meaning in a file system or a URL. Different segments never escape to the
 * same text.
 */
final class ObjectKey {
  private static final int MAX_SEGMENT_LENGTH = 255;
  private static final int MAX_KEY_LENGTH = 1_024;

  static final String RULE =
      "key must be names apart by slashes, none of them empty, . or .., of at most %s characters each and %s in all once escaped."
          .formatted(MAX_SEGMENT_LENGTH, MAX_KEY_LENGTH);

  private ObjectKey() {}

  /** The tenant's prefix and then the key's names. Empty if the key breaks the {@link #RULE}. */
  static Optional<List<String>> segments(String tenant, String key) {
    // A file system may ignore case, so a tenant's capitals are escaped too.
    List<String> segments = new ArrayList<>(List.of(escape(tenant, "[a-z0-9_-]")));
    if (segments.get(0).length() > MAX_SEGMENT_LENGTH) {
      segments.set(0, "~" + Sha256.hex(tenant.getBytes(UTF_8)));
    }
    for (String name : key.split("/", -1)) {
      String escaped = escape(name, "[A-Za-z0-9_.-]").replaceFirst("^\\.", "~2E");
      if (name.matches("\\.{0,2}") || escaped.length() > MAX_SEGMENT_LENGTH) {
        return Optional.empty();
      }
      segments.add(escaped);
    }
    return String.join("/", segments).length() > MAX_KEY_LENGTH
        ? Optional.empty()
        : Optional.of(segments);
  }

  private static String escape(String name, String kept) {
    HexFormat hex = HexFormat.of().withPrefix("~").withUpperCase();
    return Pattern.compile("[^" + kept + "]")
        .matcher(name)
        .replaceAll(found -> hex.formatHex(found.group().getBytes(UTF_8)));
  }
}
