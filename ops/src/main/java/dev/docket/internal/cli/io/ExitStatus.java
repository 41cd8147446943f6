package dev.docket.internal.cli.io;

/** The statuses that a command returns. Picocli itself gives 2 for a wrong call. */
public final class ExitStatus {
  public static final int OK = 0;

  /** The command found a problem, or its request was refused. */
  public static final int FINDING = 1;

  private ExitStatus() {}

  public static int of(boolean ok) {
    return ok ? OK : FINDING;
  }
}
