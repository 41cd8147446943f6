package dev.docket.internal.log;

/**
 * Records that the log's later events may be of a newer format. It never gets another revision,
 * since it is how an older Docket learns that it is too old.
 *
 * @param by an actor's id
 */
@StoredAs("format.raised")
public record FormatRaised(int format, String by) {
  public static final StreamId STREAM = StreamId.of("format", "");
}
