package dev.docket.action;

import com.fasterxml.jackson.annotation.JsonProperty;

/** How a request ended. */
public enum Status {
  @JsonProperty("committed")
  COMMITTED,
  /** Some commands committed before one was refused. */
  @JsonProperty("partial")
  PARTIAL,
  /** A check said no. */
  @JsonProperty("denied")
  DENIED,
  /** A fault or a time-out, which says nothing about the request. */
  @JsonProperty("failed")
  FAILED
}
