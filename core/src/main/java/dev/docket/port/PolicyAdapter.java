package dev.docket.port;

import dev.docket.decision.PolicyQuestion;
import java.util.Map;

/**
 * A policy written in Java, which a program binds with {@code use: name@version}. Its answer is
 * kept in the record's seed, so a replay never asks it. The writer waits for it: one that throws,
 * or takes longer than a second, fails the request. It may be asked twice for one request.
 */
public interface PolicyAdapter {
  /** {@code name@version}. Give changed behaviour a new version. */
  String binding();

  boolean permits(PolicyQuestion question);

  default Capabilities capabilities() {
    return new Capabilities("policy", binding(), Map.of());
  }
}
