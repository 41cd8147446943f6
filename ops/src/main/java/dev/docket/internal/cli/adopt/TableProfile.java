package dev.docket.internal.cli.adopt;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.cli.adopt.Table.Column;
import dev.docket.internal.cli.adopt.Table.ForeignKey;
import dev.docket.internal.cli.adopt.TableReader.Join;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a table's rows hold, which decides what its fields must accept. */
final class TableProfile {
  private final Map<String, ColumnProfile> columns = new HashMap<>();
  private final Set<ForeignKey> dangling = new HashSet<>();
  private final Set<ForeignKey> partlyNull = new HashSet<>();
  private int rows;

  TableProfile(TableReader reader, ZoneId zone) {
    reader.columns().forEach(column -> columns.put(column.name(), new ColumnProfile(column)));
    reader.read(
        zone,
        row -> {
          rows = Math.incrementExact(rows);
          row.values().forEach((name, value) -> requireNonNull(columns.get(name)).add(value));
          reader.joins().forEach(join -> add(join, row));
          return true;
        });
  }

  private void add(Join join, TableReader.Row row) {
    List<String> names = join.key().columns();
    if (!row.targets().containsKey(join.key().name())
        && names.stream().anyMatch(row.values()::containsKey)) {
      (names.stream().allMatch(row.values()::containsKey) ? dangling : partlyNull).add(join.key());
    }
  }

  int rows() {
    return rows;
  }

  ColumnProfile of(Column column) {
    return requireNonNull(columns.get(column.name()));
  }

  /** Whether some row names a target that does not exist. */
  boolean isDangling(ForeignKey key) {
    return dangling.contains(key);
  }

  /** Whether some row fills only some of the key's columns. */
  boolean isPartlyNull(ForeignKey key) {
    return partlyNull.contains(key);
  }
}
