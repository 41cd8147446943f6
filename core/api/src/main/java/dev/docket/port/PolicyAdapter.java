package dev.docket.port;

import dev.docket.decision.PolicyQuestion;
import java.util.Map;

/**
 * A policy written in Java, which a program binds with {@code use: name@version}. Its answer is
 * kept in the record's seed, so a replay never asks it. The writer waits for it: one that throws,
 * or takes longer than a second, fails the request. It may be asked again for one request, and
 * about one that turns out to be a repeat or to rest on state that has changed. Only the answer of
 * the decision that commits counts, so asking must change nothing.
 */
public interface PolicyAdapter {
  /** {@code name@version}. Give changed behaviour a new version. */
  String binding();

  boolean permits(PolicyQuestion question);

  default Capabilities capabilities() {
    return new Capabilities("policy", binding(), Map.of());
  }
}
