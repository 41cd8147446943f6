package dev.docket.internal.store.move;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.store.JdbcBatchStore;
import dev.docket.internal.support.Faults;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.axonframework.eventhandling.GenericDomainEventMessage;

/**
 * The writer's part in a move. A change is made only if the log's move is as its sender last saw
 * it, so any number of nodes may work on one move.
 */
public final class MoveWriter {

  private final WriterGateway writer;
  private final JdbcBatchStore batch;
  private final WriterReadModels live;

  private record Change(MoveStatus seen, Consumer<Turn> work) implements WriterCommand<Boolean> {
    @Override
    public String tenant() {
      return "";
    }
  }

  /** What a change can do, on the writer's thread. Whatever may refuse must come first. */
  public final class Turn {
    private final long sequence;

    private Turn(long sequence) {
      this.sequence = sequence;
    }

    public WriterReadModels live() {
      return live;
    }

    /** At most once in a change. */
    public void append(MoveEvent event) {
      append(MoveEvent.STREAM, sequence, event);
      if ((event instanceof MoveEvent.Leaving leaving && leaving.perSecond() > 0)
          || event instanceof MoveEvent.Cancelled) {
        live.install(live.program(), Map.of()); // A new epoch has each writer read the limit again.
      }
    }

    public void append(List<LogEntry> copies, MoveEvent.Copied end) {
      batch.appendCopies(copies);
      append(end);
    }

    public void append(MoveEvent.Arrived arrived, LogEntry departure) {
      StreamId stream = MoveEvent.arrivals(arrived.move().tenant());
      long next = live.log().last(stream.encode()).map(last -> last.sequence() + 1).orElse(0L);
      batch.skipPast(departure);
      append(stream, next, arrived);
    }

    private void append(StreamId stream, long number, MoveEvent event) {
      batch.append(
          List.of(new GenericDomainEventMessage<>(stream.kind(), stream.encode(), number, event)));
    }
  }

  public MoveWriter(WriterGateway writer, JdbcBatchStore batch, WriterReadModels live) {
    this.writer = writer;
    this.batch = batch;
    this.live = live;
    writer.handle(Change.class, this::handle);
    writer.intercept(new MoveThrottle(live));
  }

  /** Waits for the commit. Returns false, having done nothing, if the status is another by now. */
  public boolean change(MoveStatus seen, Consumer<Turn> work) {
    return Faults.await(writer.send(new Change(seen, work)));
  }

  public boolean append(MoveStatus seen, MoveEvent event) {
    return change(seen, turn -> turn.append(event));
  }

  private boolean handle(Change command) {
    boolean unchanged = MoveStatus.in(live.log()).equals(command.seen());
    if (unchanged) {
      command.work().accept(new Turn(command.seen().nextSequence()));
    }
    return unchanged;
  }
}
