package dev.docket.internal.admission.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.graph.WorkerDescriptor;
import dev.docket.identity.Actor;
import dev.docket.internal.log.StoredAs;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What went into a change. With the journal event that follows it, it is enough to decide again.
 *
 * @param params without the key, which is in the receipt; the graph, which is in the journal; and
 *     the input, which is in {@code start}
 * @param start present if the change starts a run
 * @param workers the descriptors that the verifier relied on
 */
@StoredAs("cluster.seed")
public record ClusterSeed(
    String method,
    ObjectNode params,
    Actor actor,
    Instant at,
    @Nullable Start start,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<WorkerDescriptor> workers) {

  /**
   * A run's verified input.
   *
   * @param inherited the request gave none, so it is the input of the run before
   */
  public record Start(long run, long cursor, JsonNode input, boolean inherited) {}
}
