package dev.docket.internal.log.writer;

import dev.docket.internal.log.StreamId;
import org.axonframework.modelling.command.TargetAggregateIdentifier;

/** A command that an aggregate's {@code @CommandHandler} handles, with an {@code R} as answer. */
public interface AggregateCommand<R> extends WriterCommand<R> {
  /** The stream of the aggregate that handles it. */
  StreamId stream();

  @TargetAggregateIdentifier
  default String aggregateId() {
    return stream().encode();
  }

  @Override
  default String tenant() {
    return stream().tenant();
  }
}
