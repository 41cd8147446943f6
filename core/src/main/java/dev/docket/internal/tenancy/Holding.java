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

/**
 * The aggregate of a log's own record of one tenant. The log refuses a tenant by this record,
 * whatever a node believes the directory to say.
 */
public final class Holding {

  @AggregateIdentifier @Nullable String stream;
  private @Nullable Boolean held;

  /** The log serves the tenant from now on. */
  @StoredAs("tenant.held")
  public record Held() {}

  /** The log refuses the tenant from now on. */
  @StoredAs("tenant.released")
  public record Released() {}

  /** Each answers whether it changed the record. */
  private interface HoldingCommand extends AggregateCommand<Boolean> {
    String name();

    @Override
    default StreamId stream() {
      return StreamId.of("holding", "", name());
    }
  }

  /**
   * Takes a new tenant. It does nothing if the log has any record of it, so one that comes late
   * cannot undo a release.
   */
  public record Admit(String name) implements HoldingCommand {}

  /** Takes or releases a tenant. */
  public record Change(String name, boolean held) implements HoldingCommand {}

  /** For Axon. */
  Holding() {}

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
  boolean handle(Admit command) {
    return held == null && handle(new Change(command.name(), true));
  }

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
  boolean handle(Change command) {
    stream = command.aggregateId();
    boolean changes = held == null || held != command.held();
    if (changes) {
      AggregateLifecycle.apply(command.held() ? new Held() : new Released());
    }
    return changes;
  }

  @EventSourcingHandler
  void on(Held event, @SourceId String stream) {
    this.stream = stream;
    held = true;
  }

  @EventSourcingHandler
  void on(Released event, @SourceId String stream) {
    this.stream = stream;
    held = false;
  }
}
