package dev.docket.internal.projection.instance;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.state.ExpectedReads;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Row;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * One decision's searches of a tenant's rows, during which the tables do not change. A request of
 * many commands, such as a load's, asks the same question for each, and mostly finds nothing. So
 * the first time, one query finds all the expected keys for which there is nothing.
 */
final class DecisionReads {
  private final StoredInstances stored;
  private final Function<Entity, TableKeys> keys;
  private final String tenant;
  private @Nullable ExpectedReads expected;

  /** By entity and then by a ref or a unique key, the values that no row has. */
  private final Map<List<Object>, Set<String>> absent = new HashMap<>();

  DecisionReads(StoredInstances stored, Function<Entity, TableKeys> keys, String tenant) {
    this.keys = keys;
    this.stored = stored;
    this.tenant = tenant;
  }

  /** H2 runs in this process, and gains nothing from fewer queries. */
  void expect(ExpectedReads reads) {
    expected = stored.sql().family() == SQLDialect.H2 ? null : reads;
  }

  List<Row> referring(Entity entity, Field ref, String id, long limit) {
    EntityRowReader table = stored.table(entity);
    String target = ((FieldType.Ref) ref.type()).to();
    if (absent(entity, ref.slot(), reads -> table.unreferenced(tenant, ref, reads.ids(target)))
        .contains(id)) {
      return List.of();
    }
    keys.apply(entity).targets(ref).onRead();
    return table.referring(tenant, ref, id, limit);
  }

  List<String> holders(Entity entity, UniqueKey key, String digest, int limit) {
    EntityRowReader table = stored.table(entity);
    KeyFilter<ByteBuffer> filter = keys.apply(entity).digests(key);
    if (filter.excludes(TableKeys.digestKey(tenant, digest))
        || absent(entity, key, reads -> table.unheld(tenant, key, reads.digests(entity, key)))
            .contains(digest)) {
      return List.of();
    }
    List<String> holders = table.holders(tenant, key, digest, limit);
    if (holders.isEmpty()) {
      filter.onRead();
    }
    return holders;
  }

  private Set<String> absent(Entity entity, Object by, Function<ExpectedReads, Set<String>> query) {
    ExpectedReads reads = expected;
    return reads == null
        ? Set.of()
        : absent.computeIfAbsent(List.of(entity.name(), by), first -> query.apply(reads));
  }
}
