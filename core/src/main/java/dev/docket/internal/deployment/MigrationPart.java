package dev.docket.internal.deployment;

import dev.docket.internal.log.StreamId;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.jspecify.annotations.Nullable;

/**
 * The aggregate for one part of a migration's values. Each part is a stream of its own, which is
 * written once and never loaded.
 */
public final class MigrationPart {
  @AggregateIdentifier @Nullable String stream;

  /** For Axon. */
  MigrationPart() {}

  public MigrationPart(StreamId stream) {
    this.stream = stream.encode();
  }

  public static StreamId stream(String tenant, String migration, long part) {
    return StreamId.of("migration", tenant, migration, Long.toString(part));
  }

  public void record(MigratedValues values) {
    AggregateLifecycle.apply(values);
  }

  @EventSourcingHandler(payloadType = MigratedValues.class)
  void on(@SourceId String stream) {
    this.stream = stream;
  }
}
