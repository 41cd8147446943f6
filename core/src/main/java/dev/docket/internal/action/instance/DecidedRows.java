package dev.docket.internal.action.instance;

import dev.docket.internal.action.state.RowStore;
import dev.docket.internal.blueprint.model.Row;
import java.util.List;

/**
 * The attachment of an instance event that this node has just decided. The writer's projector
 * stores these rows in place of computing them from the event. They are the rows as the whole
 * decision leaves them, and each is attached to just one of its events.
 */
public record DecidedRows(List<Row> rows) {
  /** Stores the rows. A new instance's row is attached to the event that creates it. */
  public void applyTo(RowStore store, long position) {
    for (Row row : rows) {
      if (row.creationPosition() >= Row.PROVISIONAL_POSITION) {
        store.put(row.withCreationPosition(position));
      } else {
        var unused = store.find(row.entity(), row.id()); // A row that is put unread counts as new.
        store.put(row);
      }
    }
  }
}
