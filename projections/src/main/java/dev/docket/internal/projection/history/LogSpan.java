package dev.docket.internal.projection.history;

import dev.docket.internal.log.LoggedEvent;

/** The log from one deployment up to, but not including, another. */
record LogSpan(Bound from, Bound till) {

  static final LogSpan ALL =
      new LogSpan(new Bound(0, 0), new Bound(Long.MAX_VALUE, Long.MAX_VALUE));

  /**
   * A deployment. A moved tenant met it at another position, so its copies go by the generation.
   *
   * @param position where its unit of work ends in the chain
   */
  record Bound(long position, long generation) {

    boolean isReachedBy(LoggedEvent event) {
      LoggedEvent.Copy copy = event.copy();
      return copy == null ? event.position() >= position : copy.generation() >= generation;
    }
  }

  boolean contains(long position) {
    return from.position() <= position && position < till.position();
  }

  boolean containsGeneration(long generation) {
    return from.generation() <= generation && generation < till.generation();
  }
}
