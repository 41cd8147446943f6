package dev.docket.internal.log;

import java.util.Arrays;
import java.util.List;

/**
 * Names one aggregate's stream. Tenants and ids are free text, so each part is escaped: no two
 * streams share a string. A stream that spans tenants has the empty tenant.
 */
public record StreamId(String kind, String tenant, List<String> parts) {

  public static StreamId of(String kind, String tenant, String... parts) {
    return new StreamId(kind, tenant, List.of(parts));
  }

  public static StreamId parse(String encoded) {
    String[] all = encoded.split("/", -1);
    if (encoded.indexOf('%') >= 0) {
      Arrays.setAll(all, i -> all[i].replace("%2F", "/").replace("%25", "%"));
    }
    return of(all[0], all[1], Arrays.copyOfRange(all, 2, all.length));
  }

  public String encode() {
    String[] all = new String[2 + parts.size()];
    all[0] = kind;
    all[1] = escape(tenant);
    for (int i = 0; i < parts.size(); i++) {
      all[2 + i] = escape(parts.get(i));
    }
    return String.join("/", all);
  }

  private static String escape(String part) {
    return part.replace("%", "%25").replace("/", "%2F");
  }
}
