package dev.docket.internal.assembly;

import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.store.JdbcBatchStore;
import dev.docket.internal.store.JdbcStore;
import dev.docket.internal.support.PeriodicTask;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Polls the log's head row. That shows this node other nodes' commits, and keeps the health check
 * accurate while no requests arrive.
 */
final class StoreHealthMonitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StoreHealthMonitor.class);
  private static final Duration INTERVAL = Duration.ofMillis(200);

  /** A store that hangs throws nothing, so it counts as down after this long without an answer. */
  private static final Duration SILENCE_LIMIT = Duration.ofSeconds(10);

  private final String subject;
  private final JdbcStore store;
  private final WriterGateway writer;
  private final JdbcBatchStore batch;
  private final PeriodicTask timer = new PeriodicTask("docket-health");
  private CompletableFuture<Boolean> probe = CompletableFuture.completedFuture(true);
  private volatile boolean storeAnswers = true;
  private volatile boolean mayWrite = true;
  private volatile long answeredNanos;

  /**
   * Makes a failed writer try the store again. No request would, since a load balancer sends none
   * to an unhealthy node.
   */
  private record Probe() implements WriterCommand<Boolean> {
    @Override
    public String tenant() {
      return "";
    }

    @Override
    public boolean runsWhilePrepared() {
      return true;
    }
  }

  StoreHealthMonitor(
      String subject,
      JdbcStore store,
      WriterGateway writer,
      JdbcBatchStore batch,
      WriterReadModels live) {
    this.subject = subject;
    this.store = store;
    this.writer = writer;
    this.batch = batch;
    writer.handle(
        Probe.class,
        command -> {
          live.requireProjectors();
          return true;
        });
  }

  void start() {
    answeredNanos = System.nanoTime();
    timer.start(INTERVAL, "The health monitor failed", this::poll);
  }

  boolean storeAnswers() {
    return storeAnswers && System.nanoTime() - answeredNanos < SILENCE_LIMIT.toNanos();
  }

  /** False once a newer Docket has upgraded the store. */
  boolean mayWrite() {
    return mayWrite;
  }

  private void poll() {
    if (batch.isFailing() && probe.isDone()) {
      probe =
          writer
              .send(new Probe())
              .handleAsync(
                  (ok, failure) -> true, CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS));
    }
    try {
      boolean allowed = store.pollHead();
      if (mayWrite && !allowed) {
        LOG.error(
            "A newer Docket has upgraded the store, so this one refuses all requests. Upgrade it.");
      }
      if (!storeAnswers) {
        LOG.info("{} answers again", subject);
      }
      mayWrite = allowed;
      answeredNanos = System.nanoTime();
      storeAnswers = true;
    } catch (RuntimeException failure) {
      if (storeAnswers) {
        LOG.error("{} does not answer", subject, failure);
      }
      storeAnswers = false;
    }
  }

  @Override
  public void close() {
    timer.close();
  }
}
