package dev.docket.port;

import dev.docket.json.Json;
import java.time.Duration;
import tools.jackson.databind.JsonNode;

/**
 * What came of one attempt at an effect. All of it is stored for good, so it must hold no secret.
 */
public sealed interface Outcome {
  /** The most that a result may come to as JSON. */
  int MAX_RESULT_BYTES = 64 << 10;

  /** It is done. {@code onSuccess} sees the value as {@code result}. */
  record Delivered(JsonNode result) implements Outcome {}

  /** It failed for a passing reason, and may be tried again, no sooner than {@code after}. */
  record Passing(Failure failure, Duration after) implements Outcome {}

  /** It failed in a way that trying again cannot mend. */
  record Permanent(Failure failure) implements Outcome {}

  /**
   * Docket is to commit the declaration's {@code send}, whose record decides how the attempt ends.
   */
  record Send() implements Outcome {}

  /** Why an attempt failed. {@code onFailure} sees it as {@code failure}. */
  record Failure(String code, String message) {}

  static Outcome delivered() {
    return new Delivered(Json.object());
  }

  static Outcome passing(String code, String message) {
    return new Passing(new Failure(code, message), Duration.ZERO);
  }

  static Outcome timedOut(Duration timeout) {
    return passing("TIMEOUT", "There was no answer within " + timeout.toMillis() + " ms.");
  }

  static Outcome permanent(String code, String message) {
    return new Permanent(new Failure(code, message));
  }
}
