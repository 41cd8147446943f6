package dev.docket.verifying;

import dev.docket.deployment.Program;
import dev.docket.proof.Finding;
import dev.docket.readmodel.Catalog;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.Progress;
import dev.docket.readmodel.ReadModel;
import dev.docket.readmodel.Scratch;
import dev.docket.readmodel.Store;
import dev.docket.readmodel.Workshop;
import dev.docket.verifying.TableComparison.Difference;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares one read model with the log while writes go on: fills a scratch edition nearly to the
 * head, then folds the rest and compares inside one snapshot. It must run in {@link
 * Store#workAlone}, so that the edition in force stays in force.
 */
public final class ProjectionCheck {
  private static final long EVENTS_PER_COMMIT = 20_000;

  private final Workshop workshop;
  private final ReadModel<?> model;
  private final Program program;

  /** {@code expected} is the row that the log gives at {@code position}, if it gives one. */
  private record Mismatch(
      Difference row, Optional<Map<String, @Nullable Object>> expected, long position) {}

  public ProjectionCheck(Workshop workshop, ReadModel<?> model, Program program) {
    this.workshop = workshop;
    this.model = model;
    this.program = program;
  }

  /** The first row that differs. */
  public Optional<Finding> run(Progress progress) {
    Catalog.Pointer pointer = Catalog.load(workshop.sql(), 0, program).pointers().get(model.name());
    if (pointer == null || !pointer.shape().equals(model.shape(program))) {
      return Optional.of(
          Finding.of(
              Finding.Kind.TABLE,
              "The projection %s has no tables for this program and release. Docket fills them when it starts."
                  .formatted(model.name())));
    }
    Optional<Mismatch> mismatch;
    try (var scratch = new Scratch(workshop, model, program)) {
      fill(scratch, progress);
      mismatch = StillView.of(workshop, () -> compare(scratch, pointer.edition()));
    }
    return mismatch.map(found -> describe(found, pointer.edition()));
  }

  private void fill(Scratch scratch, Progress progress) {
    long head = workshop.log().head();
    while (scratch.position() < head) {
      scratch.fold(
          workshop.log().endOfUnit(Math.min(head, scratch.position() + EVENTS_PER_COMMIT)));
      scratch.commit();
      progress.reached(scratch.position(), head);
    }
  }

  private Optional<Mismatch> compare(Scratch scratch, Edition inForce) {
    scratch.fold(workshop.log().head());
    return scratch.tablesOf(scratch.edition()).stream()
        .flatMap(
            suffix ->
                new TableComparison(workshop.sql(), suffix, inForce, scratch.edition())
                    .firstDifference().stream())
        .findFirst()
        .map(
            row ->
                new Mismatch(
                    row,
                    row.key().isEmpty()
                        ? Optional.empty()
                        : row.in(workshop.sql(), scratch.edition()),
                    scratch.position()));
  }

  private Finding describe(Mismatch mismatch, Edition inForce) {
    Difference row = mismatch.row();
    String message =
        "In the projection %s, %sthe table %s %s."
            .formatted(
                model.name(),
                row.key().isEmpty() ? "" : "the row (" + row.describeKey() + ") of ",
                inForce.name(row.suffix()),
                row.fault());
    if (mismatch.expected().isEmpty()) {
      return Finding.of(Finding.Kind.TABLE, message);
    }
    try (var again = new Scratch(workshop, model, program)) {
      return Finding.at(
          Finding.Kind.TABLE,
          LastWrite.of(workshop, again, row, mismatch.expected().get(), mismatch.position()),
          message + " This event last wrote it.");
    }
  }
}
