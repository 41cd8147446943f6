package dev.docket.graph;

import java.util.List;

/** A verifier's answer. */
public sealed interface Verdict {
  /**
   * The graph may be admitted.
   *
   * @param workers the descriptors that the answer rests on, kept so that replay needs no registry
   */
  record Verified(CompiledGraph compiled, List<WorkerDescriptor> workers) implements Verdict {}

  /** The graph has errors, listed in {@link Diagnostic#ORDER}. */
  record Rejected(List<Diagnostic> diagnostics) implements Verdict {}
}
