package dev.docket.admission;

import dev.docket.api.Command;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One of the six commands that share a cluster's idempotency keys. */
public sealed interface Mutation<R> extends Command<R>, ClusterRequest<R>
    permits ApplyGraph, UpdateRun, StopRun, RetryRun, ResubmitRun, DeleteCluster {

  /** The protocol's name for it. */
  String method();

  /**
   * Its params in the protocol's form, without the idempotency key. Each call makes a new object.
   */
  ObjectNode params();

  @Nullable String idempotencyKey();

  Class<R> resultType();
}
