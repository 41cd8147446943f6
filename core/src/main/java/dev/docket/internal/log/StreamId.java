package dev.docket.internal.log;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names one aggregate's stream: its kind, its tenant and further parts, joined by slashes. Tenants
 * and ids are free text, so each is escaped, and no two streams share a name. A stream that spans
 * tenants has the empty tenant.
 *
 * <p>It holds the name as Axon and the log have it, and splits that only when asked for the parts.
 */
public final class StreamId {
  private final String name;
  private final String tenant;

  private StreamId(String name, String tenant) {
    this.name = name;
    this.tenant = tenant;
  }

  public static StreamId of(String kind, String tenant, String... parts) {
    var name = new StringBuilder(kind).append('/').append(escape(tenant));
    for (String part : parts) {
      name.append('/').append(escape(part));
    }
    return new StreamId(name.toString(), tenant);
  }

  /** The inverse of {@link #encode}. */
  public static StreamId parse(String name) {
    int start = name.indexOf('/') + 1;
    if (start == 0) {
      throw new IllegalArgumentException("A stream's name must have a kind and a tenant");
    }
    int end = name.indexOf('/', start);
    return new StreamId(name, unescape(name.substring(start, end < 0 ? name.length() : end)));
  }

  public String encode() {
    return name;
  }

  public String kind() {
    return name.substring(0, name.indexOf('/'));
  }

  public String tenant() {
    return tenant;
  }

  /** Those after the tenant. */
  public List<String> parts() {
    String[] all = name.split("/", -1);
    Arrays.setAll(all, i -> unescape(all[i]));
    return List.of(all).subList(2, all.length);
  }

  private static String escape(String part) {
    return part.replace("%", "%25").replace("/", "%2F");
  }

  private static String unescape(String part) {
    return part.replace("%2F", "/").replace("%25", "%");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StreamId stream && name.equals(stream.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
