package dev.docket.internal.action.state;

import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import java.util.Optional;

/** Rows that can be read and replaced: a decision's workspace, or a read model. */
public interface RowStore {
  /** The instance, or its tombstone. */
  Optional<Row> find(Entity entity, String id);

  void put(Row row);

  /** The first of a parent's members, with every row that has been put. */
  Optional<Row> first(MemberOrder order, String parent);
}
