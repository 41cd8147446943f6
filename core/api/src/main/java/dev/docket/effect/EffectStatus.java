package dev.docket.effect;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How an effect's delivery stands. */
public enum EffectStatus {
  PENDING,
  DELIVERED,
  FAILED,
  CANCELLED;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
