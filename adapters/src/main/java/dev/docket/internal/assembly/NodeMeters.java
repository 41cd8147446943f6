package dev.docket.internal.assembly;

import dev.docket.internal.log.LogTail;
import dev.docket.internal.log.writer.AggregateCache;
import dev.docket.internal.node.WriterLease;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.outbox.OutboxReader;
import dev.docket.internal.projection.query.QueryService;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Clock;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * The meters of a node's own state. All but the batch size are computed only when they are read.
 */
record NodeMeters(MeterRegistry registry) {

  static void register(MeterRegistry registry, Engine engine, QueryService queries, Clock clock) {
    new NodeMeters(registry).register(engine, queries, clock);
  }

  private void register(Engine engine, QueryService queries, Clock clock) {
    DistributionSummary batches =
        DistributionSummary.builder("docket.batch.size")
            .description("Commands in one commit")
            .serviceLevelObjectives(1, 2, 4, 8, 16, 32, 64, 128, 256)
            .register(registry);
    engine.sequencer().afterBatch(batches::record);
    FunctionCounter.builder(
            "docket.committing",
            engine.sequencer(),
            sequencer -> sequencer.spentCommitting().toNanos() / 1e9)
        .description("Time spent in commits, which run one at a time")
        .baseUnit("seconds")
        .register(registry);
    gauge(
        "docket.queue.depth", "Commands that wait for the writer", engine.sequencer()::queueDepth);
    gauge(
        "docket.healthy", "1 if the store and the writer work", () -> engine.health().ok() ? 1 : 0);
    gauge(
        "docket.lease.held",
        "1 on the node that writes the log",
        () -> engine.lease().map(WriterLease::isHeld).orElse(true) ? 1 : 0);
    gauge(
        "docket.nodes",
        "The log's live nodes",
        () -> engine.lease().map(lease -> lease.roster().live().size()).orElse(1));
    gauge("docket.log.position", "The last durable event", engine.store().tail()::position);
    FunctionCounter.builder("docket.log.rewinds", engine.store().tail(), LogTail::timeline)
        .description("Times that the log was found to have lost events")
        .register(registry);
    gauge(
        "docket.rebuild.progress",
        "The share of the log that a rebuild has read, or 1",
        engine.rebuilder()::fractionRead);
    TimeGauge.builder(
            "docket.outbox.age",
            () -> engine.health().store() ? overdueMs(engine.store(), clock) : Double.NaN,
            TimeUnit.MILLISECONDS)
        .description("How long the most overdue effect has been due")
        .register(registry);
    lookups("queries", "hit", queries, all -> all.cacheStatistics().hits());
    lookups("queries", "miss", queries, all -> all.cacheStatistics().misses());
    lookups("aggregates", "hit", engine.cache(), AggregateCache::hits);
    lookups("aggregates", "miss", engine.cache(), AggregateCache::misses);
  }

  private void gauge(String name, String description, Supplier<Number> value) {
    Gauge.builder(name, value).description(description).register(registry);
  }

  private <T> void lookups(String cache, String result, T source, ToDoubleFunction<T> count) {
    FunctionCounter.builder("docket.cache.lookups", source, count)
        .description("Hits and misses")
        .tags("cache", cache, "result", result)
        .register(registry);
  }

  private static double overdueMs(ReadStore store, Clock clock) {
    try {
      return store.read(snapshot -> new OutboxReader(snapshot).lanes()).values().stream()
          .mapToLong(due -> Math.max(0, clock.millis() - due.toEpochMilli()))
          .max()
          .orElse(0);
    } catch (RuntimeException unreadable) {
      return Double.NaN; // The other meters matter most just when the store is down.
    }
  }
}
