package dev.docket.error;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The taxonomy that every failure is translated into. */
public enum ErrorKind {
  VALIDATION,
  ACCESS,
  POLICY,
  CONFLICT,
  CONSTRAINT,
  INTEGRITY,
  NOT_FOUND,
  EVIDENCE,
  NETWORK,
  TIMEOUT,
  ADAPTER,
  SYSTEM,
  DOMAIN;

  @JsonValue
  public String wireName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
