package dev.docket.internal.projection.audit;

import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;

/**
 * A version of the record index, and a position up to which it holds the log. It stays valid while
 * the rebuild lock is held.
 */
public record CurrentIndex(ReadModelVersion version, long position) {
  /** Catches the index up. The listener may stop that by throwing. */
  public static CurrentIndex of(
      ReadStore store,
      AsyncReadModelRunner asyncModels,
      RecordIndex index,
      ProgressListener progress) {
    long position = store.read(ReadSnapshot::position);
    asyncModels.keepUp(index, progress);
    return asyncModels.read(
        index, position, (snapshot, version) -> new CurrentIndex(version, position));
  }
}
