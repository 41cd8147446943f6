package dev.docket.internal.store.move;

import dev.docket.error.ErrorCode;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.log.writer.Postponed;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.projection.engine.WriterReadModels;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.axonframework.commandhandling.CommandMessage;
import org.axonframework.messaging.InterceptorChain;
import org.axonframework.messaging.MessageHandlerInterceptor;
import org.axonframework.messaging.unitofwork.UnitOfWork;

/**
 * Spaces out the commands of a tenant that writes faster than its move can copy. It runs on the
 * writer's thread, and reads the limit once in each epoch.
 */
final class MoveThrottle implements MessageHandlerInterceptor<CommandMessage<?>> {

  /** Commands whose turns are this close still share a batch. */
  private static final long BURST_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final WriterReadModels live;

  /** The commands that have been given a turn, and are waiting for it. */
  private final Set<Object> waiting = Collections.newSetFromMap(new IdentityHashMap<>());

  private long epoch = -1;
  private MoveStatus status = new MoveStatus(null, 0);
  private long nextTurnNanos;

  MoveThrottle(WriterReadModels live) {
    this.live = live;
  }

  @Override
  public Object handle(UnitOfWork<? extends CommandMessage<?>> unit, InterceptorChain chain)
      throws Exception {
    if (epoch != live.catalog().epoch()) {
      status = MoveStatus.in(live.log());
      epoch = live.catalog().epoch();
      nextTurnNanos = System.nanoTime();
      waiting.clear();
    }
    long waitNanos =
        status.last() instanceof MoveEvent.Limiting limiting
                && limiting.perSecond() > 0
                && unit.getMessage().getPayload() instanceof WriterCommand<?> command
                && command.tenant().equals(status.movingTenant())
                && !waiting.remove(command)
            ? takeTurn(limiting.perSecond())
            : 0;
    if (waitNanos <= BURST_NANOS) {
      return chain.proceed();
    }
    waiting.add(unit.getMessage().getPayload());
    return new Postponed(
        CompletableFuture.runAsync(
            () -> {},
            CompletableFuture.delayedExecutor(
                waitNanos - BURST_NANOS, TimeUnit.NANOSECONDS, Runnable::run)));
  }

  /** Returns how long it is until the turn. */
  private long takeTurn(int perSecond) {
    long now = System.nanoTime();
    long waitNanos = Math.max(0, nextTurnNanos - now);
    if (waitNanos > LONGEST_WAIT_NANOS) {
      throw ErrorCode.OVERLOADED.refusal(
          "The tenant is moving between logs, and takes fewer requests meanwhile. Nothing was written.");
    }
    nextTurnNanos = now + waitNanos + TimeUnit.SECONDS.toNanos(1) / perSecond;
    return waitNanos;
  }
}
