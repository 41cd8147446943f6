package dev.docket.internal.store.removal;

import dev.docket.internal.log.RemovalEvent;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.store.JdbcBatchStore;
import dev.docket.internal.support.Faults;
import java.util.List;
import java.util.Map;
import org.axonframework.eventhandling.GenericDomainEventMessage;

/** The writer's part in a removal: its two events. */
public final class RemovalWriter {
  private final WriterGateway writer;
  private final JdbcBatchStore batch;
  private final WriterReadModels live;

  /** {@code lock} is the connection that holds the rebuild lock. */
  private record Append(RemovalEvent event, JobConnection lock) implements WriterCommand<Boolean> {
    @Override
    public String tenant() {
      return "";
    }
  }

  public RemovalWriter(WriterGateway writer, JdbcBatchStore batch, WriterReadModels live) {
    this.writer = writer;
    this.batch = batch;
    this.live = live;
    writer.handle(Append.class, this::handle);
  }

  void append(RemovalEvent event, JobConnection lock) {
    lock.commit();
    Faults.await(writer.send(new Append(event, lock)));
  }

  private boolean handle(Append command) {
    command.lock().requireLock();
    String stream = RemovalEvent.STREAM.encode();
    long sequence = live.log().last(stream).map(last -> last.sequence() + 1).orElse(0L);
    // A new epoch makes every node drop its cached aggregates, rows and answers.
    live.install(live.program(), Map.of());
    batch.append(
        List.of(
            new GenericDomainEventMessage<>(
                RemovalEvent.STREAM.kind(), stream, sequence, command.event())));
    batch.mergeIndexTail();
    return true;
  }
}
