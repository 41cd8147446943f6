package dev.docket.internal.routing;

import java.util.Optional;

/** Says which log a tenant's request will wait for. */
public interface LogNames {

  /** By what this node remembers, without asking any log. Empty where there is only one. */
  Optional<String> likelyName(String tenant);
}
