package dev.docket.internal.projection.personal;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What is known to be the subject's in the requests that effects send and the answers that they
 * get. The record that plans an effect and those that it sends share these values, so what is found
 * in one applies to the others.
 */
final class EffectLinks {
  /** No input has this name. */
  static final String ANSWER = "";

  private final Map<String, Set<String>> personal = new HashMap<>();
  private int size;

  void add(String effectId, String input) {
    size += personal.computeIfAbsent(effectId, id -> new HashSet<>()).add(input) ? 1 : 0;
  }

  boolean has(String effectId, String input) {
    return personal.getOrDefault(effectId, Set.of()).contains(input);
  }

  boolean hasAny(String effectId) {
    return personal.containsKey(effectId);
  }

  int size() {
    return size;
  }
}
