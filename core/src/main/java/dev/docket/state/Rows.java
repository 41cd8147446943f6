package dev.docket.state;

import dev.docket.blueprint.Entity;
import java.util.Optional;

/** Rows that can be read and replaced: a decision's workspace, or a read model. */
public interface Rows {
  /** The instance, or its tombstone. */
  Optional<Row> find(Entity entity, String id);

  void put(Row row);
}
