package dev.docket.verifying;

import dev.docket.deployment.Program;
import dev.docket.error.ErrorCode;
import dev.docket.proof.Finding;
import dev.docket.readmodel.Progress;
import dev.docket.readmodel.ReadModel;
import dev.docket.readmodel.Scratch;
import dev.docket.readmodel.Store;
import dev.docket.readmodel.Subject;
import dev.docket.readmodel.Subject.Extent;
import dev.docket.readmodel.Workshop;
import dev.docket.verifying.TableComparison.Difference;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares one read model with the log while writes go on. It builds scratch tables nearly to the
 * head of the log, then applies the rest and compares inside one snapshot. It must run in {@link
 * Store#workAlone}, so that no rebuild replaces the tables meanwhile.
 */
public final class ProjectionCheck {
  private static final long EVENTS_PER_COMMIT = 20_000;

  private final Workshop workshop;
  private final Subject subject;
  private final ReadModel<?> model;
  private final Program program;

  /** {@code expected} is the row that the log gives at that position, if it gives one. */
  private record Mismatch(
      Difference row, Optional<Map<String, @Nullable Object>> expected, Extent inForce) {}

  public ProjectionCheck(Workshop workshop, Subject subject, Program program) {
    this.workshop = workshop;
    this.subject = subject;
    model = subject.model();
    this.program = program;
  }

  /** Returns a finding for the first row that differs. */
  public Optional<Finding> run(Progress progress) {
    Optional<Extent> extent = subject.extent().get();
    if (extent.isEmpty()) {
      return Optional.of(
          Finding.of(
              Finding.Kind.TABLE,
              "The projection %s has no tables for this program and release. Docket fills them when it starts."
                  .formatted(model.name())));
    }
    Optional<Mismatch> mismatch;
    try (var scratch = new Scratch(workshop, model, program)) {
      fill(scratch, extent.get().position(), progress);
      mismatch = StillView.of(workshop, () -> compare(scratch, current(scratch)));
    }
    return mismatch.map(this::describe);
  }

  private void fill(Scratch scratch, long upTo, Progress progress) {
    while (scratch.position() < upTo) {
      scratch.fold(
          workshop.log().endOfUnit(Math.min(upTo, scratch.position() + EVENTS_PER_COMMIT)));
      scratch.commit();
      progress.reached(scratch.position(), upTo);
    }
  }

  /** Only an asynchronous read model can have started again since the scratch tables were begun. */
  private Extent current(Scratch scratch) {
    return subject
        .extent()
        .get()
        .filter(now -> now.position() >= scratch.position())
        .orElseThrow(
            () ->
                ErrorCode.OVERLOADED.refusal(
                    "The projection "
                        + model.name()
                        + " is being refilled. Verify again when it is full."));
  }

  private Optional<Mismatch> compare(Scratch scratch, Extent inForce) {
    scratch.fold(inForce.position());
    for (String suffix : scratch.tables()) {
      Optional<Difference> found =
          new TableComparison(workshop.sql(), suffix, inForce.edition(), scratch.edition())
              .firstDifference();
      if (found.isPresent()) {
        Difference row = found.get();
        return Optional.of(
            new Mismatch(
                row,
                row.key().isEmpty() ? Optional.empty() : row.in(workshop.sql(), scratch.edition()),
                inForce));
      }
    }
    return Optional.empty();
  }

  private Finding describe(Mismatch mismatch) {
    Difference row = mismatch.row();
    String message =
        "In the projection %s, %sthe table %s %s."
            .formatted(
                model.name(),
                row.key().isEmpty() ? "" : "the row (" + row.describeKey() + ") of ",
                mismatch.inForce().edition().name(row.suffix()),
                row.fault());
    if (mismatch.expected().isEmpty()) {
      return Finding.of(Finding.Kind.TABLE, message);
    }
    try (var again = new Scratch(workshop, model, program)) {
      return Finding.at(
          Finding.Kind.TABLE,
          LastWrite.of(
              workshop,
              again,
              row,
              mismatch.expected().get(),
              mismatch.inForce().position(),
              subject.trails()),
          message + " This event last wrote it.");
    }
  }
}
