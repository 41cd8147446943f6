package dev.docket.internal.projection.verification;

import dev.docket.error.ErrorCode;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ScratchReadModel;
import dev.docket.internal.projection.engine.VerifiableReadModel;
import dev.docket.internal.projection.engine.VerifiableReadModel.Coverage;
import dev.docket.internal.projection.verification.TableComparison.RowDifference;
import dev.docket.proof.Finding;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares one read model with the log while writes go on. It builds scratch tables nearly to the
 * head of the log, then applies the rest and compares inside one snapshot. It must run in {@link
 * ReadStore#runExclusiveJob}, so that no rebuild replaces the tables meanwhile.
 */
public final class ProjectionCheck {
  private static final long EVENTS_PER_COMMIT = 20_000;

  private final JobConnection job;
  private final VerifiableReadModel subject;
  private final ReadModel<?> model;
  private final Program program;

  /** {@code expected} is the row that the log gives at that position, or empty if it gives none. */
  private record Mismatch(
      RowDifference row, Map<String, @Nullable Object> expected, Coverage inForce) {}

  public ProjectionCheck(JobConnection job, VerifiableReadModel subject, Program program) {
    this.job = job;
    this.subject = subject;
    model = subject.model();
    this.program = program;
  }

  /** Returns a finding for the first row that differs. */
  public Optional<Finding> run(ProgressListener progress) {
    Optional<Coverage> coverage = subject.coverage().get();
    if (coverage.isEmpty()) {
      return Optional.of(
          Finding.of(
              Finding.Kind.TABLE,
              "The projection %s has no tables for this program and release. Docket fills them when it starts."
                  .formatted(model.name())));
    }
    Optional<Mismatch> mismatch;
    try (var scratch = new ScratchReadModel(job, model, program)) {
      fill(scratch, coverage.get().position(), progress);
      mismatch = ConsistentSnapshot.of(job, () -> compare(scratch, current(scratch)));
    }
    return mismatch.map(this::describe);
  }

  private void fill(ScratchReadModel scratch, long upTo, ProgressListener progress) {
    while (scratch.position() < upTo) {
      scratch.advanceTowards(job.log().advance(scratch.position(), EVENTS_PER_COMMIT, upTo));
      progress.reached(scratch.position(), upTo);
    }
  }

  /** Only an asynchronous read model can have started again since the scratch tables were begun. */
  private Coverage current(ScratchReadModel scratch) {
    String message =
        "The projection " + model.name() + " is being refilled. Verify again when it is full.";
    return subject
        .coverage()
        .get()
        .filter(now -> now.position() >= scratch.position())
        .orElseThrow(() -> ErrorCode.OVERLOADED.refusal(message));
  }

  private Optional<Mismatch> compare(ScratchReadModel scratch, Coverage inForce) {
    scratch.project(inForce.position());
    for (String suffix : scratch.tables()) {
      Optional<RowDifference> found =
          new TableComparison(job.sql(), suffix, inForce.version(), scratch.version())
              .firstDifference(model);
      if (found.isPresent()) {
        RowDifference row = found.get();
        return Optional.of(
            new Mismatch(
                row,
                row.key().isEmpty() ? Map.of() : row.in(job.sql(), scratch.version()),
                inForce));
      }
    }
    return Optional.empty();
  }

  private Finding describe(Mismatch mismatch) {
    RowDifference row = mismatch.row();
    String message =
        "In the projection %s, %sthe table %s %s."
            .formatted(
                model.name(),
                row.key().isEmpty() ? "" : "the row (" + row.describeKey() + ") of ",
                mismatch.inForce().version().name(row.suffix()),
                row.description());
    if (mismatch.expected().isEmpty()) {
      return Finding.of(Finding.Kind.TABLE, message);
    }
    try (var again = new ScratchReadModel(job, model, program)) {
      long upTo = mismatch.inForce().position();
      var lastWrite =
          LastWriteSearch.of(job, again, row, mismatch.expected(), upTo, subject.asynchronous());
      return Finding.at(Finding.Kind.TABLE, lastWrite, message + " This event last wrote it.");
    }
  }
}
