package dev.docket.internal.log.writer;

import dev.docket.internal.log.FormatRaised;
import dev.docket.internal.log.StreamId;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.modelling.command.AggregateCreationPolicy;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.axonframework.modelling.command.CreationPolicy;

/** The aggregate for the formats that a log has had. */
public final class FormatHistory {
  @AggregateIdentifier String stream = FormatRaised.STREAM.encode();

  /** The command that appends the event. It answers with the format. */
  public record Append(FormatRaised event) implements AggregateCommand<Integer> {
    @Override
    public StreamId stream() {
      return FormatRaised.STREAM;
    }
  }

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
  int handle(Append command) {
    AggregateLifecycle.apply(command.event());
    return command.event().format();
  }
}
