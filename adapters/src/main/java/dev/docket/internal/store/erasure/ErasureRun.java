package dev.docket.internal.store.erasure;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.effect.EffectEvent;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.PendingRemoval;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.audit.CurrentIndex;
import dev.docket.internal.projection.audit.RecordMentions;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.Rebuilder;
import dev.docket.internal.projection.instance.StoredInstances;
import dev.docket.internal.projection.personal.Redactor;
import dev.docket.internal.store.FileTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * Takes one erasure from wherever it stands to its end, under the rebuild lock. A redaction that is
 * repeated changes nothing, so the log holds all the progress that there is.
 */
final class ErasureRun {
  /**
   * A decision may read a value before the step that clears it, so passes repeat until one finds
   * nothing. What a late pass still finds was written after the {@code erase}.
   */
  private static final int MAX_PASSES = 5;

  private static final Set<String> OWN_EVENTS =
      LogFormat.CODEC.namesOf(List.of(ErasureEvent.Step.class, EffectEvent.Erased.class));

  private final JobConnection job;
  private final LogReader log;
  private final ProgramCache programs;
  private final ErasureWriter writer;
  private final InstanceStream subject;
  private final String record;
  private final StreamId stream;
  private final List<Long> steps = new ArrayList<>();
  private PreparedStep pending;

  /** Reads the erasure that the {@code instance.erased} event at a position of the chain began. */
  ErasureRun(JobConnection job, ProgramCache programs, ErasureWriter writer, long position) {
    this.job = job;
    this.programs = programs;
    this.writer = writer;
    LoggedEvent erased = LogFormat.CODEC.decode(job.log().at(position).orElseThrow());
    subject = InstanceStream.of(erased.stream());
    record = requireNonNull(erased.metadata().record());
    log = job.log().of(subject.tenant());
    stream = ErasureEvent.stream(subject.tenant(), erased.position());
    job.log().entries(stream.encode(), 0).forEach(step -> steps.add(step.position()));
    pending = new PreparedStep(subject.tenant(), log, programs);
  }

  /** The removal of its tenant leaves an erasure nothing to do. */
  static boolean isComplete(LogReader log, long position) {
    LogEntry erased = log.at(position).orElseThrow();
    StreamId stream = ErasureEvent.stream(erased.tenant(), erased.original().position());
    return erased.isRemoved()
        || PendingRemoval.coveredIn(log).test(erased)
        || !log.positions(
                stream.encode(), LogFormat.CODEC.nameOf(ErasureEvent.Completed.class).value())
            .isEmpty();
  }

  /**
   * Redacts the log. {@code index} catches the record index up, and throws if the node is stopping.
   */
  void redact(ReadModelVersion instances, Supplier<CurrentIndex> index, Runnable beforeStep) {
    for (int pass = 0; pass < MAX_PASSES; pass++) {
      int before = steps.size();
      CurrentIndex current = index.get();
      redactor(instances, current)
          .forEach(
              redaction -> {
                pending.add(redaction);
                if (pending.isFull()) {
                  beforeStep.run();
                  commit(current);
                }
              });
      commit(current);
      if (steps.size() == before || !tenantHasWrittenAfter(current.position())) {
        return;
      }
    }
  }

  /** Removes the copies that the writer does not keep, and records the end. */
  void complete(AsyncReadModelRunner asyncModels) {
    Rebuilder.dropLeftovers(job);
    FileTable.purge(job);
    asyncModels.applyErasure(job, steps);
    writer.complete(nextSlot());
  }

  private Redactor redactor(ReadModelVersion instances, CurrentIndex index) {
    Program program = programs.latest(job.log());

    return new Redactor(
        log,
        generation -> programs.generation(job.log(), generation),
        program,
        new StoredInstances(job.sql(), instances, program).state(subject.tenant()),
        new RecordMentions(job.sql(), index.version()),
        subject);
  }

  private void commit(CurrentIndex index) {
    if (!pending.isEmpty()) {
      steps.add(writer.commit(nextSlot(), pending, index));
      pending = new PreparedStep(subject.tenant(), log, programs);
    }
  }

  private ErasureWriter.Slot nextSlot() {
    return new ErasureWriter.Slot(stream, steps.size(), record, job);
  }

  private boolean tenantHasWrittenAfter(long position) {
    var written = new AtomicBoolean();
    job.log()
        .forEach(
            position,
            job.log().head(),
            Set.of(),
            entry ->
                written.compareAndSet(
                    false,
                    entry.tenant().equals(subject.tenant()) && !OWN_EVENTS.contains(entry.type())));
    return written.get();
  }
}
