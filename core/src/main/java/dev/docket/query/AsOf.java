package dev.docket.query;

import java.time.Instant;

/** A moment in the log. */
public sealed interface AsOf {
  record Position(long position) implements AsOf {}

  record Time(Instant time) implements AsOf {}
}
