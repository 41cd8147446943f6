package dev.docket.internal.node.forwarding;

import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Handles a forwarded command on this node, whichever node holds the lease. It never throws. */
public interface LocalWriter {
  /** {@code triedElsewhere} says whether another node may have committed it by now. */
  CompletableFuture<?> handle(ForwardedCommand command, BooleanSupplier triedElsewhere);
}
