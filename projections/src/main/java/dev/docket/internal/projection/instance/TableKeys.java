package dev.docket.internal.projection.instance;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.state.UniqueKeyDigest;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.projection.table.EntityTable;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a projector knows of one table's indexes: which ids, unique values and refs they lack, and
 * which rows refer to an instance that got its first referrer lately, as an order's lines do. A
 * decision that it answers needs no read, and so no lock. Not thread-safe.
 */
final class TableKeys {
  private static final int MAX_TARGETS = 4_000;
  private static final int MAX_REFERRERS = 32;

  private record Target(String tenant, String ref, String id) {}

  private final EntityRowReader table;
  private final LanguageVersion language;
  private final boolean lasting;
  private final KeyFilter<RowKey> ids;
  private final Map<UniqueKey, KeyFilter<ByteBuffer>> digests = new HashMap<>();
  private final Map<String, KeyFilter<String>> refs = new HashMap<>();

  /** The ids of all of a target's referrers, least recently used first. */
  private final Map<Target, List<String>> referrers = new LinkedHashMap<>(16, 0.75f, true);

  /** Unless it is {@code lasting}, its filters are never filled, and so exclude nothing. */
  TableKeys(EntityRowReader table, LanguageVersion language, boolean lasting) {
    this.lasting = lasting;
    this.table = table;
    this.language = language;
    ids = new KeyFilter<>(table::idsAfter, lasting);
  }

  KeyFilter<RowKey> ids() {
    return ids;
  }

  /** Its keys are those that {@link #digestKey} gives. */
  KeyFilter<ByteBuffer> digests(UniqueKey key) {
    return digests.computeIfAbsent(
        key, first -> new KeyFilter<>(last -> table.digestsAfter(key, last), lasting));
  }

  static ByteBuffer digestKey(String tenant, String digest) {
    return ByteBuffer.wrap(EntityTable.tenantDigest(tenant, digest));
  }

  /** Its keys are the ids that the ref names, in any tenant. */
  KeyFilter<String> targets(Field ref) {
    return refs.computeIfAbsent(
        ref.name(), first -> new KeyFilter<>(last -> table.targetsAfter(ref, last), lasting));
  }

  /** The ids of all the table's rows that refer to an instance, in no order, if they are known. */
  Optional<List<String>> referrers(String tenant, Field ref, String id) {
    return targets(ref).excludes(id)
        ? Optional.of(List.of())
        : Optional.ofNullable(referrers.get(new Target(tenant, ref.name(), id)));
  }

  void onFlush(Map<RowKey, PendingRow> written) {
    if (ids.hasBegun()) {
      written.keySet().forEach(ids::add);
    }
    digests.forEach(
        (key, filter) -> {
          if (filter.hasBegun()) {
            for (PendingRow row : written.values()) {
              String digest =
                  changes(row, key) ? UniqueKeyDigest.digest(row.row(), key, language) : null;
              if (digest != null) {
                filter.add(digestKey(row.tenant(), digest));
              }
            }
          }
        });
    refs.forEach(
        (ref, filter) -> {
          if (filter.hasBegun()) {
            written.values().forEach(row -> followRef(row.row().entity().field(ref), row));
          }
        });
  }

  private static boolean changes(PendingRow row, UniqueKey key) {
    Row stored = row.stored();
    return stored == null
        || key.fields().stream()
            .map(stored.entity()::field)
            .anyMatch(field -> !Objects.equals(stored.get(field), row.row().get(field)));
  }

  private void followRef(Field ref, PendingRow row) {
    Object was = row.stored() == null ? null : row.stored().get(ref);
    Object is = row.row().get(ref);
    if (Objects.equals(was, is)) {
      return;
    }
    if (was instanceof String left) {
      referrers.remove(new Target(row.tenant(), ref.name(), left));
    }
    if (is instanceof String joined) {
      var target = new Target(row.tenant(), ref.name(), joined);
      Optional<List<String>> known = referrers(row.tenant(), ref, joined);
      targets(ref).add(joined);
      referrers.remove(target);
      // Only the table's reader refuses members that hold too much text.
      known
          .filter(others -> others.size() < Math.min(MAX_REFERRERS, table.pageRows()))
          .ifPresent(
              others ->
                  referrers.put(
                      target, Stream.concat(others.stream(), Stream.of(row.row().id())).toList()));
      if (referrers.size() > MAX_TARGETS) {
        referrers.remove(referrers.keySet().iterator().next());
      }
    }
  }
}
