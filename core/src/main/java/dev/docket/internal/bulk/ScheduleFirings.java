package dev.docket.internal.bulk;

import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCommand;
import dev.docket.internal.log.writer.Snapshottable;
import java.time.Instant;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateCreationPolicy;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.axonframework.modelling.command.CreationPolicy;
import org.jspecify.annotations.Nullable;

/**
 * The aggregate of one schedule's firings, for all tenants. Its time only moves forward, whatever a
 * node's clock does.
 */
public final class ScheduleFirings implements Snapshottable {

  public static final String KIND = "schedule";

  @AggregateIdentifier @Nullable String stream;
  private Instant last = Instant.MIN;

  /** A firing has started its job in each tenant where it selected anything. */
  @StoredAs("schedule.fired")
  public record Fired(Instant at) {}

  /** The last firing. */
  @StoredAs("schedule.snapshot")
  public record Snapshot(Instant last) {}

  private interface FiringCommand extends AggregateCommand<Boolean> {

    JobEvent.Firing firing();

    @Override
    default StreamId stream() {
      return StreamId.of(KIND, "", firing().key());
    }
  }

  /** Asks whether neither this firing nor a later one has been recorded. */
  record IsOpen(JobEvent.Firing firing) implements FiringCommand {}

  /** Records a firing if it is open, and says whether it was. */
  record RecordFiring(JobEvent.Firing firing) implements FiringCommand {}

  /** For Axon. */
  ScheduleFirings() {}

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
  boolean handle(IsOpen command) {
    stream = command.aggregateId();
    return command.firing().at().isAfter(last);
  }

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
  boolean handle(RecordFiring command) {
    boolean open = handle(new IsOpen(command.firing()));
    if (open) {
      AggregateLifecycle.apply(new Fired(command.firing().at()));
    }
    return open;
  }

  @Override
  public Snapshot snapshot() {
    return new Snapshot(last);
  }

  @EventSourcingHandler
  void on(Fired fired, @SourceId String stream) {
    on(new Snapshot(fired.at()), stream);
  }

  @EventSourcingHandler
  void on(Snapshot snapshot, @SourceId String stream) {
    this.stream = stream;
    last = snapshot.last();
  }
}
