package dev.docket.internal.node;

/** Whether a node does a log's background work: effects, jobs, schedules, erasures and sweeps. */
public enum WriterRole {
  /** It holds the lease, or its store cannot be shared. */
  HOLDER,
  /** It forwards to a holder that does all of that work. */
  STANDBY,
  /** No holder does the work for it, so it shares that with any other node that does. */
  INDEPENDENT
}
