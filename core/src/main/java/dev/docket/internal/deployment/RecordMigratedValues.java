package dev.docket.internal.deployment;

import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCommand;

/**
 * The command that appends one part of a migration's values, as a new stream. It answers with that
 * stream.
 */
public record RecordMigratedValues(StreamId stream, MigratedValues values)
    implements AggregateCommand<StreamId> {
  public static RecordMigratedValues of(String tenant, long part, MigratedValues values) {
    return new RecordMigratedValues(
        StreamId.of("migration", tenant, values.migration(), Long.toString(part)), values);
  }

  /**
   * A deployment waits in the queue for work that spans tenants, not in that of the values' tenant.
   */
  @Override
  public String tenant() {
    return "";
  }
}
