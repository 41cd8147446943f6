package dev.docket.internal.cli.maintenance;

import dev.docket.proof.Verification;
import java.util.stream.Collectors;

/** Says where a log ends, or each of several. */
final class LastLinks {

  private LastLinks() {}

  static String of(Verification found) {
    return found.logs().isEmpty()
        ? "The last link is " + found.link() + "."
        : found.logs().entrySet().stream()
            .map(
                log ->
                    "The log %s has %,d events, and its last link is %s."
                        .formatted(log.getKey(), log.getValue().events(), log.getValue().link()))
            .collect(Collectors.joining("\n"));
  }
}
