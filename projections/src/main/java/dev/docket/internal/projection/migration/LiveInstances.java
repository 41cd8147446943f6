package dev.docket.internal.projection.migration;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.instance.RowCache;
import dev.docket.internal.projection.instance.StoredInstances;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.DSLContext;

/** Looks up the instances that are not deleted in one program's tables, and caches a few. */
final class LiveInstances {
  private final DSLContext sql;
  private final ReadModelVersion version;
  private final Program program;
  private final StoredInstances tables;
  private final Cache<InstanceStream, Optional<Row>> found =
      Caffeine.newBuilder()
          .maximumWeight(4 << 20)
          .<InstanceStream, Optional<Row>>weigher(
              (instance, row) ->
                  RowCache.ENTRY_BYTES + row.map(Row::heapBytes).orElse(0L).intValue())
          .executor(Runnable::run)
          .build();

  LiveInstances(DSLContext sql, ReadModelVersion version, Program program) {
    this.sql = sql;
    this.version = version;
    this.program = program;
    tables = new StoredInstances(sql, version, program);
  }

  DSLContext sql() {
    return sql;
  }

  ReadModelVersion version() {
    return version;
  }

  Program program() {
    return program;
  }

  StoredInstances tables() {
    return tables;
  }

  Optional<Row> find(InstanceStream instance) {
    return found.get(
        instance,
        key ->
            program
                .codec(key.entityId())
                .flatMap(codec -> tables.state(key.tenant()).find(codec.entity(), key.id()))
                .filter(row -> !row.deleted()));
  }

  /** Drops the cache, after the tables have changed. */
  void forget() {
    found.invalidateAll();
  }

  /**
   * The instances, and all their direct and indirect owners in either program's collections, whose
   * invariants and computed fields depend on them.
   */
  static Set<InstanceStream> withOwners(
      Set<InstanceStream> instances, LiveInstances old, LiveInstances next) {
    Set<InstanceStream> all = new LinkedHashSet<>(instances);
    Deque<InstanceStream> unvisited = new ArrayDeque<>(instances);
    while (!unvisited.isEmpty()) {
      InstanceStream member = unvisited.remove();
      Stream.concat(old.owners(member), next.owners(member))
          .filter(all::add)
          .forEach(unvisited::add);
    }
    return all;
  }

  private Stream<InstanceStream> owners(InstanceStream member) {
    List<InstanceStream> owners = new ArrayList<>();
    Entity entity = program.codec(member.entityId()).map(EntityCodec::entity).orElse(null);
    for (Field field : entity == null ? List.<Field>of() : entity.slots()) {
      if (field.type() instanceof FieldType.Ref ref) {
        Entity owner = program.blueprint().entity(ref.to());
        if (owner.collects(requireNonNull(entity), field)) {
          find(member)
              .map(row -> (String) row.get(field))
              .ifPresent(
                  id ->
                      owners.add(
                          new InstanceStream(member.tenant(), program.codec(owner).id(), id)));
        }
      }
    }
    return owners.stream();
  }
}
