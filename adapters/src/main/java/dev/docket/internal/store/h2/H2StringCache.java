package dev.docket.internal.store.h2;

import org.h2.util.StringUtils;

/**
 * Turns off H2's cache of the last 1,024 strings, which takes them at any length. It is softly
 * reachable, but the collector cannot free it while any thread is looking a string up, so long
 * texts exhaust the heap. H2's setting for it is read once, and an application may load H2 first.
 */
final class H2StringCache {
  private H2StringCache() {}

  /** H2 makes no new cache until five seconds after it made the last. */
  static void disable() {
    long never = System.nanoTime() + Long.MAX_VALUE / 2;
    H2Internals.replace(StringUtils.class, "softCacheCreatedNs", null, never);
    H2Internals.replace(StringUtils.class, "softCache", null, null);
  }
}
