package dev.docket.internal.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.json.Sha256;
import java.nio.ByteBuffer;

/**
 * A compact hash map from text to a positive number. It keeps 128 bits of the digest of each
 * normalized text in place of the text, so a slot takes 20 bytes.
 */
final class DigestMap {
  private final long[] keys;
  private final int[] values;

  /** The map does not grow, so it must never hold more than {@code capacity} texts. */
  DigestMap(int capacity) {
    values = new int[capacity + capacity / 3 + 1];
    keys = new long[2 * values.length];
  }

  /** Returns zero for a text that is absent. */
  int get(String text) {
    return values[slot(text)];
  }

  /** Returns the earlier value, or zero. */
  int putIfAbsent(String text, int value) {
    int slot = slot(text);
    int earlier = values[slot];
    values[slot] = earlier == 0 ? value : earlier;
    return earlier;
  }

  /** How often the text has been counted, this time included. */
  int count(String text) {
    return ++values[slot(text)];
  }

  /** A slot is free for as long as its value is zero, whatever key was last tried in it. */
  private int slot(String text) {
    ByteBuffer digest = ByteBuffer.wrap(Sha256.of(UnicodeText.compose(text).getBytes(UTF_8)));
    long high = digest.getLong();
    long low = digest.getLong();
    int slot = Math.floorMod(high, values.length);
    while (values[slot] != 0 && (keys[2 * slot] != high || keys[2 * slot + 1] != low)) {
      slot = (slot + 1) % values.length;
    }
    keys[2 * slot] = high;
    keys[2 * slot + 1] = low;
    return slot;
  }
}
