package dev.docket.internal.projection.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.json.Sha256;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.jooq.SQLDialect;

/**
 * The column that holds a member's place in a {@link MemberOrder}, and is null for other rows. A
 * digest of the tenant and the parent comes first, so that a read names one column and has one
 * plan.
 */
public record PlaceColumn(String name, MemberOrder order, List<Field> sources) {

  private static final int PARENT_BYTES = 16;

  static PlaceColumn of(EntityTable table, MemberOrder order) {
    Stream<String> chosen =
        Stream.concat(Stream.of(order.by()), order.conditions().stream())
            .map(name -> table.columnsOf(name).column());
    Stream<String> sorted =
        order.sort().stream()
            .map(key -> (key.descending() ? "-" : "+") + table.columnsOf(key.field()).column());
    String definition = Stream.concat(chosen, sorted).collect(joining(" "));
    return new PlaceColumn(
        "o_" + Sha256.hex(definition.getBytes(UTF_8)).substring(0, 16),
        order,
        order.fields().stream().map(table.entity()::field).toList());
  }

  /** What the column holds for the member of a parent that has this key. */
  public static byte[] value(String tenant, String parent, String key) {
    return ByteBuffer.allocate(PARENT_BYTES + key.length())
        .put(Sha256.of((tenant + "\0" + parent).getBytes(UTF_8)), 0, PARENT_BYTES)
        .put(key.getBytes(ISO_8859_1))
        .array();
  }

  /** The statement that indexes it in a table, after any {@code leading} columns. */
  public String createIndex(String table, String leading, SQLDialect dialect) {
    return "create index %1$s_%2$s on %1$s (%3$s%2$s)%4$s"
        .formatted(
            table,
            name,
            leading,
            dialect == SQLDialect.H2 ? "" : " where " + name + " is not null");
  }

  TableColumn column() {
    return TableColumn.ofFields(
        name,
        ColumnType.DIGEST,
        0,
        sources,
        (tenant, row) -> {
          String parent = order.parentOf(row);
          return parent == null ? null : value(tenant, parent, order.key(row));
        });
  }
}
