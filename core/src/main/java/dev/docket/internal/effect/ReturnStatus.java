package dev.docket.internal.effect;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How an effect's {@code onSuccess} or {@code onFailure} stands. */
public enum ReturnStatus {
  PENDING,
  COMMITTED,
  REFUSED,
  CANCELLED;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
