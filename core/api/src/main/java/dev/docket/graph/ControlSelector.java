package dev.docket.graph;

import org.jspecify.annotations.Nullable;

/** Names one outcome of a node. In any run that outcome has at most one label. */
public record ControlSelector(String name, Source source, @Nullable String field) {
  /** A verifier's signal, an executable's error, or how a group ended. */
  public enum Source {
    SIGNAL,
    ERROR,
    GROUP
  }
}
