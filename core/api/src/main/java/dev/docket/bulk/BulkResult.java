package dev.docket.bulk;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.docket.error.Problem;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What became of one instance.
 *
 * @param recordId of its request. It is absent if none was sent
 */
public record BulkResult(
    String id, Status status, @Nullable String recordId, @Nullable Problem error) {

  /** An instance is skipped if it no longer meets a schedule's {@code where} at its turn. */
  public enum Status {
    COMMITTED,
    REFUSED,
    SKIPPED;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
