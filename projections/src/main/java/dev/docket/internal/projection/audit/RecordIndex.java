package dev.docket.internal.projection.audit;

import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.engine.AsyncReadModel;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.engine.ReadModelVersion;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The asynchronous read model that maps each of the {@link IndexTerms} to the records that have it.
 * Everything else about a record is read from the log.
 */
public record RecordIndex(ProgramCache programs) implements AsyncReadModel {

  @Override
  public String name() {
    return "records";
  }

  @Override
  public Set<Class<?>> events() {
    Set<Class<?>> events = new HashSet<>(InstanceEvent.TYPES);
    events.addAll(
        List.of(
            ActionSeed.class,
            ActionJournal.class,
            MigratedValues.class,
            ErasureEvent.Completed.class));
    return events;
  }

  @Override
  public String shape(LogReader log, Program program) {
    return "5";
  }

  @Override
  public void createTables(JobConnection job, ReadModelVersion version, Program program) {
    new PostingTable(job.sql(), version).create();
  }

  @Override
  public Projector projector(JobConnection job, ReadModelVersion version, Program program) {
    return new RecordIndexProjector(
        new PostingTable(job.sql(), version),
        generation -> programs.generation(job.log(), generation));
  }
}
