package dev.docket.internal.store.h2;

import java.util.List;
import java.util.Objects;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.Page;

/**
 * Makes H2 measure each row's size. H2 splits pages, limits its cache and times its writes by a
 * sampled average row size. A large row among small ones then counts for little, so a page or the
 * cache may hold hundreds of times its limit. H2 measures each row if a map has no averages, but
 * has no setting for that.
 */
final class H2PageWeights {
  /** H2's catalog, whose rows are short, and which H2 writes before this can run. */
  private static final String CATALOG = "name.table.0";

  private H2PageWeights() {}

  /**
   * Removes the averages from every table's map. This must happen before a statement uses the
   * table. The pages that were read until then are weighed again, since taking a row's true size
   * from an estimate could leave less than nothing.
   */
  static synchronized void weighExactly(MVStore store) {
    for (MVMap<?, ?> table : tables(store)) {
      if (H2Internals.replace(MVMap.class, "avgValSize", table, null) != null) {
        H2Internals.replace(MVMap.class, "avgKeySize", table, null);
        H2Internals.call(H2Internals.method(Page.class, "recalculateMemory"), table.getRootPage());
        // Setting the cache's size empties it.
        store.getFileStore().setCacheSize(store.getFileStore().getCacheSize());
      }
    }
  }

  private static List<MVMap<Object, Object>> tables(MVStore store) {
    return store.getMetaMap().entrySet().stream()
        .filter(
            entry -> entry.getKey().startsWith("name.table.") && !entry.getKey().equals(CATALOG))
        .map(entry -> store.getMap(Integer.parseInt(entry.getValue(), 16)))
        .filter(Objects::nonNull)
        .toList();
  }
}
