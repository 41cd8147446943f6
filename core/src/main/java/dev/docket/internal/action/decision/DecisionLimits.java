package dev.docket.internal.action.decision;

/**
 * The limits on one request. All are counts and none is a time, so a replay stops where the
 * original did. Changing one can make old records replay differently.
 */
public final class DecisionLimits {
  /** Commands, those reached through {@code then} included. It bounds the writes too. */
  public static final int COMMANDS = 10_000;

  /** Members of a collection that an expression reads. Counts and sums read none. */
  public static final int MEMBERS = 10_000;

  /** Steps of all expressions, and of the reads behind them. */
  public static final long STEPS = 5_000_000;

  /** The {@link dev.docket.json.Weight} of all changes, events, effects and outputs. */
  public static final long OUTPUT = 8 << 20;

  /** Violations reported for one payload. */
  public static final int PAYLOAD_VIOLATIONS = 100;

  /**
   * The steps charged for each read of the state, and below for each member that it returns, since
   * both need I/O.
   */
  public static final int STEPS_PER_READ = 100;

  public static final int STEPS_PER_MEMBER = 25;

  private DecisionLimits() {}

  /**
   * Thrown where a limit is exceeded. The pipeline turns it into a refusal of the current command.
   */
  public static final class ExceededException extends RuntimeException {
    public ExceededException(String sentence) {
      super(sentence, null, false, false);
    }
  }
}
