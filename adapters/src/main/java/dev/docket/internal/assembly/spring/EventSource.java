package dev.docket.internal.assembly.spring;

import java.time.Instant;
import org.axonframework.common.stream.BlockingStream;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.messaging.StreamableMessageSource;
import org.jspecify.annotations.Nullable;

/**
 * Exposes the log only as a message source. Spring matches beans by class, so the event store
 * itself would be mistaken for the application's.
 */
public final class EventSource implements StreamableMessageSource<TrackedEventMessage<?>> {
  private final StreamableMessageSource<TrackedEventMessage<?>> log;

  public EventSource(StreamableMessageSource<TrackedEventMessage<?>> log) {
    this.log = log;
  }

  @Override
  public BlockingStream<TrackedEventMessage<?>> openStream(@Nullable TrackingToken after) {
    return log.openStream(after);
  }

  @Override
  public @Nullable TrackingToken createTailToken() {
    return log.createTailToken();
  }

  @Override
  public @Nullable TrackingToken createHeadToken() {
    return log.createHeadToken();
  }

  @Override
  public @Nullable TrackingToken createTokenAt(Instant at) {
    return log.createTokenAt(at);
  }
}
