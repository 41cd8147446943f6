package dev.docket.internal.projection.instance;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives a projector the ids of ordered members, with the rows that it has not yet written. It keeps
 * each parent's first few, so that consuming them in order seldom reads a table. Not thread-safe.
 */
public final class MemberCache {

  private static final int PAGE = 32;
  private static final int MAX_KEPT = 48;
  private static final int MAX_BYTES = 4 << 20;
  private static final int ENTRY_BYTES = 150;

  private record Parent(String tenant, String order, String id) {}

  /** Every member in a range of keys, by key. */
  private static final class Range {
    final NavigableMap<String, String> ids = new TreeMap<>();
    String upTo = MemberOrder.END;

    /** An empty id stands for a place that was left. */
    void change(String key, Optional<String> id) {
      if (key.compareTo(upTo) <= 0) {
        id.ifPresentOrElse(member -> ids.put(key, member), () -> ids.remove(key));
      }
    }

    int bytes() {
      int bytes = RowCache.ENTRY_BYTES;
      for (var member : ids.entrySet()) {
        bytes += ENTRY_BYTES + member.getKey().length() + member.getValue().length();
      }
      return bytes;
    }
  }

  private final Function<String, EntityRowReader> tables;
  private final BiConsumer<String, Row> onRead;
  private final Map<Parent, NavigableMap<String, Optional<String>>> unwritten = new HashMap<>();
  private final Cache<Parent, Range> firsts =
      Caffeine.newBuilder()
          .maximumWeight(MAX_BYTES)
          .<Parent, Range>weigher((parent, first) -> first.bytes())
          .executor(Runnable::run)
          .build();

  /**
   * @param tables by entity
   * @param onRead takes each row that a table gave, with its tenant
   */
  public MemberCache(Function<String, EntityRowReader> tables, BiConsumer<String, Row> onRead) {
    this.tables = tables;
    this.onRead = onRead;
  }

  /** Up to {@code limit} of a parent's members after a key. */
  public List<String> ids(String tenant, MemberOrder order, String id, String after, int limit) {
    var parent = new Parent(tenant, order.token(), id);
    Range first = firsts.get(parent, key -> read(parent, order, MemberOrder.START, PAGE));
    List<String> ids = new ArrayList<>();
    String passed = after;
    for (Range range = first; ; ) {
      Iterator<String> members = range.ids.tailMap(passed, false).values().iterator();
      while (ids.size() < limit && members.hasNext()) {
        ids.add(members.next());
      }
      if (ids.size() == limit || range.upTo.equals(MemberOrder.END)) {
        return ids;
      }
      passed = range.upTo.compareTo(passed) > 0 ? range.upTo : passed;
      range = read(parent, order, passed, Math.max(PAGE, limit - ids.size()));
      if (passed.equals(first.upTo)) {
        first.ids.putAll(range.ids);
        first.upTo = range.upTo;
        keep(parent, first);
      }
    }
  }

  /** Notes a row that the table does not have yet. */
  public void onPut(String tenant, @Nullable Row before, Row after) {
    for (MemberOrder order : after.entity().orders()) {
      String left = order.parentOf(before);
      String joined = order.parentOf(after);
      if (left != null) {
        change(new Parent(tenant, order.token(), left), order.keyOrStart(before), Optional.empty());
      }
      if (joined != null) {
        change(
            new Parent(tenant, order.token(), joined), order.key(after), Optional.of(after.id()));
      }
    }
  }

  /** The tables now have every row that was put. */
  public void onFlush() {
    unwritten.clear();
  }

  /** For a change to the tables that was not put. */
  public void clear() {
    firsts.invalidateAll();
  }

  private void change(Parent parent, String key, Optional<String> id) {
    unwritten.computeIfAbsent(parent, absent -> new TreeMap<>()).put(key, id);
    Range first = firsts.getIfPresent(parent);
    if (first != null) {
      first.change(key, id);
      keep(parent, first);
    }
  }

  /** Putting it again has the cache weigh it again. */
  private void keep(Parent parent, Range first) {
    while (first.ids.size() > MAX_KEPT) {
      first.ids.pollLastEntry();
      first.upTo = first.ids.lastKey();
    }
    firsts.put(parent, first);
  }

  private Range read(Parent parent, MemberOrder order, String after, int wanted) {
    EntityRowReader table = tables.apply(order.entity());
    int limit = Math.min(wanted, table.pageRows());
    var range = new Range();
    for (Row row : table.members(parent.tenant(), order, parent.id(), after, limit)) {
      range.ids.put(order.key(row), row.id());
      onRead.accept(parent.tenant(), row);
    }
    if (range.ids.size() == limit) {
      range.upTo = range.ids.lastKey();
    }
    NavigableMap<String, Optional<String>> changes = unwritten.get(parent);
    if (changes != null) {
      changes.subMap(after, false, range.upTo, true).forEach(range::change);
    }
    return range;
  }
}
