package dev.docket.internal.tenancy;

import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCommand;
import java.util.HashMap;
import java.util.Map;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateCreationPolicy;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.axonframework.modelling.command.CreationPolicy;
import org.jspecify.annotations.Nullable;

/**
 * The aggregate of a log's name, and on {@code main} of the further logs. One log alone has none.
 */
public final class Membership {

  private static final StreamId STREAM = StreamId.of("log", "");

  @AggregateIdentifier @Nullable String stream;
  private @Nullable Named own;
  private final Map<String, Added> added = new HashMap<>();

  /**
   * The log has become one of several. It is the first event of a further log.
   *
   * @param id random, so that no other database can pass for this log
   * @param installation the id of {@code main}
   */
  @StoredAs("log.named")
  public record Named(String name, String id, String installation) {}

  /** A further log can take tenants. */
  @StoredAs("log.added")
  public record Added(String name, String id) {}

  private interface MembershipCommand<R> extends AggregateCommand<R> {
    @Override
    default StreamId stream() {
      return STREAM;
    }
  }

  /** Names the log unless it has a name, and answers with the one that it has then. */
  public record Name(Named event) implements MembershipCommand<Named> {}

  /** Adds a log unless one has its name, and answers with the one that has it then. */
  public record Add(Added event) implements MembershipCommand<Added> {}

  /** For Axon. */
  Membership() {}

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
  Named handle(Name command) {
    stream = command.aggregateId();
    if (own != null) {
      return own;
    }
    AggregateLifecycle.apply(command.event());
    return command.event();
  }

  @CommandHandler
  Added handle(Add command) {
    Added known = added.get(command.event().name());
    if (known != null) {
      return known;
    }
    AggregateLifecycle.apply(command.event());
    return command.event();
  }

  @EventSourcingHandler
  void on(Named event, @SourceId String stream) {
    this.stream = stream;
    own = event;
  }

  @EventSourcingHandler
  void on(Added event) {
    added.put(event.name(), event);
  }
}
