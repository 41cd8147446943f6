package dev.docket.records;

import dev.docket.action.Status;
import dev.docket.decision.Decision;
import dev.docket.decision.Trace;
import dev.docket.deployment.Program;
import dev.docket.format.Format;
import dev.docket.instance.InstanceEvent;
import dev.docket.log.LogReader;
import dev.docket.log.Recorded;
import dev.docket.record.Abridgement;
import dev.docket.record.ActionJournal;
import dev.docket.record.ActionSeed;
import dev.docket.record.Attempt;
import dev.docket.record.Replay;
import dev.docket.record.SeedState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One attempt of a record, with the instance events that it appended. */
public record LoggedAttempt(String recordId, Attempt attempt, List<Recorded> changes) {
  public static LoggedAttempt read(LogReader log, String recordId, Attempt attempt) {
    List<Recorded> changes = new ArrayList<>();
    log.forEach(
        attempt.seedPosition(),
        attempt.journalPosition(),
        Format.CODEC.namesOf(InstanceEvent.TYPES),
        entry -> changes.add(Format.CODEC.decode(entry)));
    return new LoggedAttempt(recordId, attempt, changes);
  }

  /**
   * Returns the seed to decide again. For an abridged attempt that committed some commands, it
   * holds only those.
   */
  public ActionSeed seed() {
    return isCommittedPart() ? Abridgement.committedSeed(attempt) : attempt.seed();
  }

  /** Returns the journal that deciding {@link #seed} should give. */
  public ActionJournal journal() {
    return isCommittedPart()
        ? attempt.journal().ending(Status.COMMITTED, null, null)
        : attempt.journal();
  }

  private boolean isCommittedPart() {
    return attempt.journal().abridged() != null && attempt.journal().canReplay();
  }

  /** Decides the attempt again from its seed. Returns empty if the result differs from the log. */
  Optional<Decision> retrace(Program program, Trace trace) {
    if (!attempt.journal().canReplay()) {
      return Optional.empty();
    }
    try {
      return Optional.of(
              Replay.decide(
                  program.blueprint(), seed(), new SeedState(program, seed().reads()), trace))
          .filter(decision -> Replay.matches(program, decision, journal(), changes));
    } catch (RuntimeException diverged) {
      // It reads only memory, so an exception means that the seed was altered.
      return Optional.empty();
    }
  }
}
