package dev.docket.internal.projection.instance;

import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceEventApplier;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.state.RowStore;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.QualifiedField;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LoggedEvent;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * One tenant's cached rows, for applying an event that another node has already written. The tables
 * may hold later events, so they are never read. If a row is not cached, the rollups that include
 * it cannot be updated, and the event need not name their instances. So every cached row of the
 * entities that have those rollups is evicted.
 */
record CacheOnlyRows(RowCache cache, Program program, String tenant) implements RowStore {
  void apply(LoggedEvent event, InstanceEventApplier applier) {
    InstanceStream stream = InstanceStream.of(event.stream());
    program
        .codec(stream.entityId())
        .filter(
            codec ->
                event.payload() instanceof InstanceEvent.Created
                    || find(codec.entity(), stream.id()).isPresent())
        .ifPresent(
            codec -> {
              try {
                applier.apply(event, this);
              } catch (MembersUnknownException unknown) {
                dropParents(codec.entity(), new HashSet<>());
              }
            });
  }

  /** A minimum or a maximum has lost its member, and only the tables know the next. */
  private static final class MembersUnknownException extends RuntimeException {
    MembersUnknownException() {
      super(null, null, false, false);
    }
  }

  @Override
  public Optional<Row> first(MemberOrder order, String parent) {
    throw new MembersUnknownException();
  }

  @Override
  public Optional<Row> find(Entity entity, String id) {
    Optional<Row> row = cache.peek(new RowKey(tenant, entity.name(), id));
    if (row.isEmpty()) {
      dropParents(entity, new HashSet<>());
    }
    return row;
  }

  @Override
  public void put(Row row) {
    cache.put(new RowKey(tenant, row.entity().name(), row.id()), Optional.of(row));
  }

  private void dropParents(Entity member, Set<String> dropped) {
    for (QualifiedField rollup : member.rollups()) {
      if (dropped.add(rollup.entity())) {
        cache.removeAll(rollup.entity());
        dropParents(program.blueprint().entity(rollup.entity()), dropped);
      }
    }
  }
}
