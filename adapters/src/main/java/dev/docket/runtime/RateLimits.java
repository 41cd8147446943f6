package dev.docket.runtime;

/**
 * How much each actor, and each tenant with all its actors, may send to one node. Give it to {@link
 * DocketSettings#with} to replace the defaults.
 */
public record RateLimits(Rate actor, Rate tenant) {
  /** Above what a bulk load or the benchmark sends. */
  public static final RateLimits DEFAULT =
      new RateLimits(new Rate(50_000, 64 << 20), new Rate(100_000, 128 << 20));

  /** What may be sent in a second. A second's worth may come at once. */
  public record Rate(long requests, long bytes) {
    public Rate {
      if (requests < 1 || bytes < 1) {
        throw new IllegalArgumentException("A rate limit must be at least 1");
      }
    }
  }
}
