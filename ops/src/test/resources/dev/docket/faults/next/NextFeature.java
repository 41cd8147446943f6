package dev.docket.internal.assembly;

import dev.docket.internal.log.EventTypes;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCommand;
import dev.docket.internal.log.writer.WriterCommand;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.modelling.command.AggregateCreationPolicy;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.axonframework.modelling.command.CreationPolicy;

/** The next build's new event, which it tries to append after every tenth command of a tenant. */
public final class NextFeature implements EventTypes {
  @StoredAs(value = "next.tallied", sinceFormat = LogFormat.VERSION)
  public record Tallied(long commands) {}

  record Append(StreamId stream, Tallied event) implements AggregateCommand<Boolean> {}

  record Tally(long commands) implements WriterCommand<Boolean> {
    @Override
    public String tenant() {
      return "";
    }
  }

  public static final class Tallies {
    @AggregateIdentifier String stream;

    @CommandHandler
    @CreationPolicy(AggregateCreationPolicy.ALWAYS)
    boolean handle(Append command) {
      stream = command.aggregateId();
      AggregateLifecycle.apply(command.event());
      return true;
    }
  }

  @Override
  public List<Class<?>> types() {
    return List.of(Tallied.class);
  }

  static void install(Engine engine) {
    var commands = new AtomicLong();
    engine.aggregates().subscribe(Tallies.class);
    engine.writer().handle(Tally.class, tally -> append(engine, tally));
    engine
        .writer()
        .intercept(
            (unit, chain) -> {
              if (unit.getMessage().getPayload() instanceof WriterCommand<?> command
                  && !command.tenant().isEmpty()
                  && commands.incrementAndGet() % 10 == 0) {
                var tally = new Tally(commands.get());
                CompletableFuture.runAsync(() -> engine.writer().send(tally));
              }
              return chain.proceed();
            });
  }

  /** The first one omits the check, as a defect might, so that only the writer's own stops it. */
  private static boolean append(Engine engine, Tally tally) {
    if (tally.commands() > 10) {
      LogFormat.require(LogFormat.VERSION, engine.live().catalog().format(), "A tally");
    }
    StreamId stream = StreamId.of("tally", "", UUID.randomUUID().toString());
    return engine.writer().handleNow(new Append(stream, new Tallied(tally.commands())));
  }
}
