package dev.docket.internal.store.h2;

import java.util.List;
import java.util.Objects;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;

/**
 * Makes H2 measure each row's size. H2 splits pages, limits its cache and times its writes by a
 * sampled average row size. A large row among small ones then counts for little, so a page or the
 * cache may hold hundreds of times its limit. H2 measures each row if a map has no averages, but
 * has no setting for that.
 */
final class H2PageWeights {
  private static final List<String> AVERAGES = List.of("avgKeySize", "avgValSize");

  private H2PageWeights() {}

  /**
   * Removes the averages from every table's map. This must happen before a statement uses the
   * table.
   */
  static synchronized void weighExactly(MVStore store) {
    for (MVMap<?, ?> table : tables(store)) {
      AVERAGES.forEach(name -> H2Internals.replace(MVMap.class, name, table, null));
    }
  }

  private static List<MVMap<Object, Object>> tables(MVStore store) {
    return store.getMetaMap().entrySet().stream()
        .filter(entry -> entry.getKey().startsWith("name.table."))
        .map(entry -> store.getMap(Integer.parseInt(entry.getValue(), 16)))
        .filter(Objects::nonNull)
        .toList();
  }
}
