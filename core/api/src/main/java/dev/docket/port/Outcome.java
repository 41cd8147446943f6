package dev.docket.port;

import dev.docket.internal.json.Json;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * The result of one attempt at an effect. All of it is stored permanently, so it must hold no
 * secret.
 */
public sealed interface Outcome {
  /** The most that the parts of a result which {@code onSuccess} reads may come to as JSON. */
  int MAX_RESULT_BYTES = 1 << 20;

  /** The effect was delivered. {@code onSuccess} sees the value as {@code result}. */
  record Delivered(JsonNode result) implements Outcome {}

  /**
   * The effect was delivered, but its result could not be read. An {@code onSuccess} that reads
   * {@code result} is refused with this failure.
   */
  record Unreadable(Failure failure) implements Outcome {}

  /**
   * The attempt failed for a temporary reason, and may be repeated no sooner than {@code after}.
   *
   * @param completed names for the parts that are done nonetheless, which later attempts get as
   *     {@link Delivery#completed}
   */
  record Passing(Failure failure, Duration after, List<String> completed) implements Outcome {
    public Passing {
      completed = List.copyOf(completed);
    }

    public Passing(Failure failure, Duration after) {
      this(failure, after, List.of());
    }
  }

  /**
   * The attempt failed in a way that a retry cannot fix.
   *
   * @param completed as for {@link Passing}, since an operator may have it tried again
   */
  record Permanent(Failure failure, List<String> completed) implements Outcome {
    public Permanent {
      completed = List.copyOf(completed);
    }

    public Permanent(Failure failure) {
      this(failure, List.of());
    }
  }

  /**
   * Docket is to commit the declaration's {@code send}, whose record decides how the attempt ends.
   */
  record Send() implements Outcome {}

  /** Why an attempt failed. {@code onFailure} sees it as {@code failure}. */
  record Failure(String code, String message) {}

  static Outcome delivered() {
    return new Delivered(Json.object());
  }

  static Outcome unreadable(String message) {
    return new Unreadable(new Failure("RESULT_UNREADABLE", message));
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
