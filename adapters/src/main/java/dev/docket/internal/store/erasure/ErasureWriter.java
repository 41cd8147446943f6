package dev.docket.internal.store.erasure;

import dev.docket.error.ErrorCode;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.effect.EffectService;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.proof.EvidenceCitation;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.audit.RecordMentions;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.store.JdbcBatchStore;
import dev.docket.internal.support.Faults;
import dev.docket.port.EvidenceStore;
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
  private static final Set<String> JOURNALS = LogFormat.CODEC.namesOf(List.of(ActionJournal.class));

  private final WriterGateway writer;
  private final JdbcBatchStore batch;
  private final WriterReadModels live;
  private final ProgramCache programs;
  private final EvidenceStore evidence;
  private final EffectService effects;

  /**
   * Where an erasure's next event goes.
   *
   * @param lock the connection that holds the rebuild lock
   */
  record Slot(StreamId stream, long sequence, String record, JobConnection lock) {}

  /** A version of the record index, and a position up to which it holds the log. */
  record Index(ReadModelVersion version, long position) {}

  private record CommitStep(String tenant, Slot slot, PreparedStep step, Index index)
      implements WriterCommand<Long> {}

  private record Complete(String tenant, Slot slot) implements WriterCommand<Long> {}

  public ErasureWriter(
      WriterGateway writer,
      JdbcBatchStore batch,
      WriterReadModels live,
      ProgramCache programs,
      EvidenceStore evidence,
      EffectService effects) {
    this.writer = writer;
    this.batch = batch;
    this.live = live;
    this.programs = programs;
    this.evidence = evidence;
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
  long commit(Slot slot, PreparedStep step, Index index) {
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
    deleteDocuments(command, index);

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

  /** Deletes the documents that no other record cites, in the index or in the log after it. */
  private void deleteDocuments(CommitStep command, RecordMentions index) {
    Map<String, Set<Long>> unused = new HashMap<>(command.step().uncited());
    unused
        .entrySet()
        .removeIf(
            document ->
                index.isCitedBeyond(document.getValue(), command.tenant(), document.getKey()));
    if (!unused.isEmpty()) {
      live.log()
          .forEach(
              command.index().position(),
              batch.position(),
              JOURNALS,
              entry -> {
                if (entry.tenant().equals(command.tenant())) {
                  EvidenceCitation.in(LogFormat.CODEC.decode(entry))
                      .forEach(cited -> unused.remove(cited.sha256()));
                }
              });
    }
    if (!unused.isEmpty()) {
      evidence.deleteAll(command.tenant(), Set.copyOf(unused.keySet()));
    }
  }

  private long append(Slot slot, ErasureEvent event) {
    batch.append(
        List.of(
            new GenericDomainEventMessage<>(
                ErasureEvent.KIND, slot.stream().encode(), slot.sequence(), event)));
    return batch.position();
  }
}
