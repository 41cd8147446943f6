package dev.docket.internal.projection.audit;

import dev.docket.action.Status;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.RefusalOutline;
import dev.docket.internal.action.record.SeedReplay;
import dev.docket.internal.action.record.SeedState;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One attempt of a record, with the instance events that it appended. */
public record LoggedAttempt(String recordId, Attempt attempt, List<LoggedEvent> changes) {
  public static LoggedAttempt read(LogReader log, String recordId, Attempt attempt) {
    List<LoggedEvent> changes = new ArrayList<>();
    log.forEach(
        attempt.seedPosition(),
        attempt.journalPosition(),
        LogFormat.CODEC.namesOf(InstanceEvent.TYPES),
        entry -> changes.add(LogFormat.CODEC.decode(entry)));
    return new LoggedAttempt(recordId, attempt, changes);
  }

  /**
   * Returns the seed to decide again. For an abridged attempt that committed some commands, it
   * holds only those.
   */
  public ActionSeed seed() {
    return isCommittedPart() ? RefusalOutline.committedSeed(attempt) : attempt.seed();
  }

  /** Returns the journal that deciding {@link #seed} should give. */
  public ActionJournal journal() {
    return isCommittedPart()
        ? attempt.journal().withOutcome(Status.COMMITTED, null, null)
        : attempt.journal();
  }

  private boolean isCommittedPart() {
    return attempt.journal().abridged() != null && attempt.journal().canReplay();
  }

  /** Decides the attempt again from its seed. Returns empty if the result differs from the log. */
  public Optional<Decision> retrace(Program program, Trace trace) {
    if (!attempt.journal().canReplay()) {
      return Optional.empty();
    }
    try {
      return Optional.of(
              SeedReplay.decide(
                  program.blueprint(), seed(), new SeedState(program, seed().reads()), trace))
          .filter(decision -> SeedReplay.matches(program, decision, journal(), changes));
    } catch (RuntimeException diverged) {
      // It reads only memory, so an exception means that the seed was altered.
      return Optional.empty();
    }
  }
}
