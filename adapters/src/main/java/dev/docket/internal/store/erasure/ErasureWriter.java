package dev.docket.internal.store.erasure;

import dev.docket.error.ErrorCode;
import dev.docket.internal.effect.EffectService;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.audit.CurrentIndex;
import dev.docket.internal.projection.audit.RecordMentions;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.store.JdbcBatchStore;
import dev.docket.internal.store.file.ContentCollector;
import dev.docket.internal.store.file.UploadTable;
import dev.docket.internal.support.Faults;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.axonframework.eventhandling.GenericDomainEventMessage;

/**
 * The writer's part in an erasure. A step's copies, the event that commits to them and the read
 * models' rows change in one transaction, so the store is sound after each.
 */
public final class ErasureWriter {

  private final WriterGateway writer;
  private final JdbcBatchStore batch;
  private final WriterReadModels live;
  private final ProgramCache programs;
  private final ContentCollector collector;
  private final EffectService effects;

  /**
   * Where an erasure's next event goes.
   *
   * @param lock the connection that holds the rebuild lock
   */
  record Slot(StreamId stream, long sequence, String record, JobConnection lock) {}

  private record CommitStep(String tenant, Slot slot, PreparedStep step, CurrentIndex index)
      implements WriterCommand<Long> {}

  private record Complete(String tenant, Slot slot) implements WriterCommand<Long> {}

  public ErasureWriter(
      WriterGateway writer,
      JdbcBatchStore batch,
      WriterReadModels live,
      ProgramCache programs,
      ContentCollector collector,
      EffectService effects) {
    this.writer = writer;
    this.batch = batch;
    this.live = live;
    this.programs = programs;
    this.collector = collector;
    this.effects = effects;
    writer.handle(CommitStep.class, this::handle);
    writer.handle(
        Complete.class,
        command -> {
          requireTurn(command.slot());
          return append(command.slot(), new ErasureEvent.Completed(command.slot().record()));
        });
  }

  /** Returns the position of the step's event, once it is durable. */
  long commit(Slot slot, PreparedStep step, CurrentIndex index) {
    // Long streams are read here, so that the writer reads only their newest events.
    var unused = step.event(slot.record(), slot.lock().log());
    slot.lock().commit();
    return Faults.await(writer.send(new CommitStep(slot.stream().tenant(), slot, step, index)));
  }

  void complete(Slot slot) {
    Faults.await(writer.send(new Complete(slot.stream().tenant(), slot)));
  }

  /** All that may refuse comes first, since a refusal does not roll the batch back. */
  private long handle(CommitStep command) {
    Slot slot = command.slot();
    PreparedStep step = command.step();
    var index = new RecordMentions(live.sql(), command.index().version());
    requireTurn(slot);
    deleteContent(command);

    batch.replace(step.copies());
    step.reindexed()
        .forEach(
            record ->
                index.reindex(
                    record.before(),
                    record.after(),
                    generation -> programs.generation(live.log(), generation)));
    // A new epoch makes every node drop its cached aggregates, rows and answers.
    live.install(live.program(), Map.of());
    long position = append(slot, step.event(slot.record(), live.log()));
    step.effects().forEach(effect -> effects.eraseNow(command.tenant(), effect, slot.record()));
    return position;
  }

  private void requireTurn(Slot slot) {
    slot.lock().requireLock();
    if (!live.log().stream(slot.stream().encode(), slot.sequence(), 1).isEmpty()) {
      throw ErrorCode.OVERLOADED.refusal("Another node has taken the erasure over.");
    }
  }

  /** Deletes the uploads that the step's records and effects held, and what they alone cited. */
  private void deleteContent(CommitStep command) {
    PreparedStep step = command.step();
    Map<String, String> uploads = new HashMap<>(step.uploads());
    var table = new UploadTable(live.sql());
    step.effects().forEach(effect -> uploads.putAll(table.ofEffect(command.tenant(), effect)));
    step.lostTexts()
        .forEach(
            (sender, texts) -> {
              for (String text : texts) {
                table
                    .find(sender, text, Instant.EPOCH)
                    .ifPresent(file -> uploads.put(text, file.sha256()));
              }
            });
    Map<String, Set<Long>> candidates = new HashMap<>(step.uncited());
    uploads.values().forEach(sha256 -> candidates.putIfAbsent(sha256, Set.of()));
    candidates.keySet().removeAll(step.stillCited());
    collector.collect(command.tenant(), uploads.keySet(), candidates, command.index());
  }

  private long append(Slot slot, ErasureEvent event) {
    batch.append(
        List.of(
            new GenericDomainEventMessage<>(
                ErasureEvent.KIND, slot.stream().encode(), slot.sequence(), event)));
    return batch.position();
  }
}
