package dev.docket.port;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * An adapter's description of itself, which the manifest publishes.
 *
 * @param port {@code storage}, {@code policy}, {@code function}, {@code identity}, {@code evidence}
 *     or {@code effect}
 * @param name {@code name@version}
 */
public record Capabilities(String port, String name, Map<String, Object> capabilities) {
  public Capabilities {
    capabilities = Collections.unmodifiableMap(new TreeMap<>(capabilities));
  }
}
