package dev.docket.internal.deployment;

import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.StreamId;
import java.util.List;
import java.util.Optional;

/**
 * The events of the two-phase commit that deploys a program on several logs. The attempts at one
 * generation share a stream. An attempt that commits needs no event here, since the generation's
 * {@link DeploymentJournal} says so.
 */
public sealed interface AttemptEvent {
  String attempt();

  /**
   * This log's data fits the program, and it takes no writes until the attempt is settled.
   *
   * @param revision the program's
   */
  @StoredAs("deployment.prepared")
  record Prepared(String attempt, String revision) implements AttemptEvent {}

  /** The attempt will never commit. On {@code main}, this is the decision. */
  @StoredAs("deployment.aborted")
  record Aborted(String attempt) implements AttemptEvent {}

  static StreamId stream(long generation) {
    return StreamId.of("preparation", "", Long.toString(generation));
  }

  static boolean isAborted(LogReader log, long generation, String attempt) {
    return read(log, generation).contains(new Aborted(attempt));
  }

  /** The attempt at a generation that the log has prepared for, and has not aborted. */
  static Optional<Prepared> undecided(LogReader log, long generation) {
    List<Object> events = read(log, generation);
    return events.stream()
        .filter(Prepared.class::isInstance)
        .map(Prepared.class::cast)
        .filter(prepared -> !events.contains(new Aborted(prepared.attempt())))
        .findFirst();
  }

  private static List<Object> read(LogReader log, long generation) {
    return log.wholeStream(stream(generation).encode()).stream()
        .map(entry -> LogFormat.CODEC.decode(entry).payload())
        .toList();
  }
}
