package dev.docket.testing;

import dev.docket.internal.log.StreamId;
import java.util.function.Consumer;
import org.axonframework.test.aggregate.AggregateTestFixture;

/** Axon's fixture for aggregates whose commands are handled outside them, as Docket's are. */
public final class AggregateFixtures {
  private record Call(Consumer<Object> method) {}

  private AggregateFixtures() {}

  public static <T> AggregateTestFixture<T> of(Class<T> type, StreamId stream) {
    var fixture = new AggregateTestFixture<>(type);
    fixture.registerCommandHandler(
        Call.class,
        message -> {
          fixture
              .getRepository()
              .load(stream.encode())
              .execute(((Call) message.getPayload()).method()::accept);
          return null;
        });
    return fixture;
  }

  /** A command that calls a method of the aggregate. */
  @SuppressWarnings("unchecked")
  public static <T> Object call(Consumer<T> method) {
    return new Call((Consumer<Object>) method);
  }
}
