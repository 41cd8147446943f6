package dev.docket.internal.tenancy;

import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCommand;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateCreationPolicy;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.axonframework.modelling.command.CreationPolicy;
import org.jspecify.annotations.Nullable;

/** The aggregate of one tenant's entry in the directory, which {@code main} holds. */
public final class Placement {

  @AggregateIdentifier @Nullable String stream;
  private @Nullable String log;

  /** The first of a stream places a new tenant, and each later one follows a move. */
  @StoredAs("tenant.placed")
  public record Placed(String log) {}

  /** Places a tenant, and says whether that changed its log. */
  public record Assign(String name, String log) implements AggregateCommand<Boolean> {
    @Override
    public StreamId stream() {
      return StreamId.of("placement", "", name);
    }
  }

  /** For Axon. */
  Placement() {}

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
  boolean handle(Assign command) {
    stream = command.aggregateId();
    boolean changes = !command.log().equals(log);
    if (changes) {
      AggregateLifecycle.apply(new Placed(command.log()));
    }
    return changes;
  }

  @EventSourcingHandler
  void on(Placed event, @SourceId String stream) {
    this.stream = stream;
    log = event.log();
  }
}
