package dev.docket.records;

import dev.docket.deployment.Program;
import dev.docket.instance.InstanceEvent;
import dev.docket.log.LogReader;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.Keeper;
import dev.docket.readmodel.Programs;
import dev.docket.readmodel.TrailingModel;
import dev.docket.readmodel.Workshop;
import dev.docket.record.ActionJournal;
import dev.docket.record.ActionSeed;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The asynchronous read model that maps each of the {@link Terms} to the records that have it.
 * Everything else about a record is read from the log.
 */
public final class RecordIndex implements TrailingModel {
  private final Programs programs;

  public RecordIndex(Programs programs) {
    this.programs = programs;
  }

  @Override
  public String name() {
    return "records";
  }

  @Override
  public Set<Class<?>> events() {
    Set<Class<?>> events = new HashSet<>(InstanceEvent.TYPES);
    events.addAll(List.of(ActionSeed.class, ActionJournal.class));
    return events;
  }

  @Override
  public String shape(LogReader log, Program program) {
    return "2";
  }

  @Override
  public void create(Workshop workshop, Edition edition, Program program) {
    new Postings(workshop.sql(), edition).create();
  }

  @Override
  public Keeper keeper(Workshop workshop, Edition edition, Program program) {
    return new RecordKeeper(
        new Postings(workshop.sql(), edition),
        generation -> programs.generation(workshop.log(), generation));
  }
}
