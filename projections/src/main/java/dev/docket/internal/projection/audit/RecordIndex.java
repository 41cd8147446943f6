package dev.docket.internal.projection.audit;

import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.AsyncReadModel;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.engine.ProjectorSet;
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
    return "6";
  }

  @Override
  public void createTables(JobConnection job, ReadModelVersion version, Program program) {
    new PostingTable(job.sql(), version).create();
  }

  /** It follows a busy log closely, and its statements have fixed plans. */
  @Override
  public long eventsBeforeAnalysis(long head) {
    return head / 10;
  }

  @Override
  public Projector projector(JobConnection job, ReadModelVersion version, Program program) {
    var postings = new PostingTable(job.sql(), version);
    return new RecordIndexProjector(postings, postings::insert, job.log(), programs);
  }

  /** It projects the events again, and deletes each posting that it would insert. */
  @Override
  public void deleteRowsOf(JobConnection job, ReadModelVersion version, List<LoggedEvent> events) {
    var postings = new PostingTable(job.sql(), version);
    var deleting = new ProjectorSet();
    deleting.add(
        events(), new RecordIndexProjector(postings, postings::delete, job.log(), programs));
    events.forEach(deleting::apply);
    deleting.flush();
  }
}
