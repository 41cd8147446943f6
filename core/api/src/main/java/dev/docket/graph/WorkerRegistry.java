package dev.docket.graph;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a verifier finds the workers that a graph names. */
public interface WorkerRegistry {
  /** The descriptor of exactly this {@code name@version}. */
  Optional<WorkerDescriptor> find(String worker);

  /**
   * A registry of these workers and no others.
   *
   * @throws IllegalArgumentException if a worker is described twice
   */
  static WorkerRegistry of(List<WorkerDescriptor> descriptors) {
    Map<String, WorkerDescriptor> byWorker = new HashMap<>();
    for (WorkerDescriptor descriptor : descriptors) {
      if (byWorker.put(descriptor.worker(), descriptor) != null) {
        throw new IllegalArgumentException(
            "the worker " + descriptor.worker() + " is described twice");
      }
    }
    return worker -> Optional.ofNullable(byWorker.get(worker));
  }
}
