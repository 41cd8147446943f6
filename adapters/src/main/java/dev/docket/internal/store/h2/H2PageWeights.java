package dev.docket.internal.store.h2;

import dev.docket.error.StartupException;
import java.lang.reflect.Field;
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
    try {
      for (String name : AVERAGES) {
        Field average = MVMap.class.getDeclaredField(name);
        average.setAccessible(true);
        for (MVMap<?, ?> table : tables(store)) {
          average.set(table, null);
        }
      }
    } catch (ReflectiveOperationException otherVersion) {
      throw new StartupException(
          "Docket does not run on this H2. Set the build property h2.version to 2.4.240.",
          otherVersion);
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
