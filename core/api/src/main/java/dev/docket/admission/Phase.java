package dev.docket.admission;

/** Docket admits and deletes in one step, so the protocol's transient phases are never seen. */
public enum Phase implements Spelled {
  EMPTY,
  RUNNING,
  FINISHED
}
