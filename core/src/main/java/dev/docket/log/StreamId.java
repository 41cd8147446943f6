package dev.docket.log;

import java.util.ArrayList;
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
    List<String> all = new ArrayList<>(4);
    for (String part : encoded.split("/", -1)) {
      all.add(part.replace("%2F", "/").replace("%25", "%"));
    }
    return new StreamId(all.get(0), all.get(1), List.copyOf(all.subList(2, all.size())));
  }

  public String encode() {
    var out = new StringBuilder(kind).append('/').append(escape(tenant));
    parts.forEach(part -> out.append('/').append(escape(part)));
    return out.toString();
  }

  private static String escape(String part) {
    return part.replace("%", "%25").replace("/", "%2F");
  }
}
