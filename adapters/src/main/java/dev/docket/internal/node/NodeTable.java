package dev.docket.internal.node;

import dev.docket.internal.json.Json;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.store.Database;
import dev.docket.internal.store.SqlFaults;
import java.net.URI;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tables {@code docket_node} and {@code docket_lease}. They have a connection of their own, so
 * that no batch or query delays a heartbeat. Each statement commits by itself, so that a node which
 * freezes holds no lock on them.
 */
final class NodeTable implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NodeTable.class);
  private static final int NETWORK_TIMEOUT_MS = 5_000;

  private final Database database;
  private @Nullable Connection connection;

  NodeTable(Database database) {
    this.database = database;
  }

  /** Records a heartbeat, and reads the roster that has it. */
  Roster heartbeat(Node node) {
    Object[] values = {
      node.format(),
      node.publicKey(),
      Objects.toString(node.address(), ""),
      node.delivers(),
      Json.text(new TreeSet<>(node.adapters())),
      node.id().toString()
    };
    return run(
        sql -> {
          if (sql.execute(
                  "update docket_node set seen = current_timestamp, format = ?, public_key = ?,"
                      + " address = ?, delivers = ?, adapters = ? where id = ?",
                  values)
              == 0) {
            sql.execute(
                "insert into docket_node (seen, format, public_key, address, delivers, adapters, id)"
                    + " values (current_timestamp, ?, ?, ?, ?, ?, ?)",
                values);
          }
          return roster(sql);
        });
  }

  /** Moves the lease unless another node was quicker, and reads the roster. */
  Roster moveLease(UUID from, UUID to) {
    return run(
        sql -> {
          sql.execute(
              "update docket_lease set node = ? where node = ?", to.toString(), from.toString());
          return roster(sql);
        });
  }

  /** Forgets the nodes that have long been silent. */
  void prune() {
    run(
        sql ->
            sql.execute(
                "delete from docket_node where seen not between current_timestamp - interval '1' minute"
                    + " and current_timestamp + interval '1' minute"));
  }

  void remove(UUID node) {
    run(sql -> sql.execute("delete from docket_node where id = ?", node.toString()));
  }

  /** Runs statements on this table's connection, which is opened again after a failure. */
  synchronized <T> T run(Function<DSLContext, T> statements) {
    try {
      if (connection == null) {
        connection = database.dedicated(database.vendor().heartbeatSetUp());
        connection.setAutoCommit(true);
        connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MS);
      }
      return statements.apply(database.sql(connection));
    } catch (SQLException | RuntimeException failure) {
      close();
      throw SqlFaults.translate(failure);
    }
  }

  @Override
  public synchronized void close() {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException failure) {
      LOG.debug("The heartbeat's connection was already lost", failure);
    }
    connection = null;
  }

  private record Row(OffsetDateTime now, UUID leasedTo, Roster.Heartbeat heartbeat) {}

  /** The caller's own heartbeat is there, so there is a row. */
  private static Roster roster(DSLContext sql) {
    List<Row> rows =
        JdbcStatements.query(
            sql,
            "select current_timestamp, l.node, n.seen, n.id, n.format, n.public_key, n.address,"
                + " n.delivers, n.adapters from docket_lease l, docket_node n order by n.address, n.id",
            NodeTable::row);
    Row first = rows.get(0);
    return new Roster(
        first.now().toInstant(), first.leasedTo(), rows.stream().map(Row::heartbeat).toList());
  }

  private static Row row(ResultSet row) throws SQLException {
    String address = row.getString(7);
    var node =
        new Node(
            UUID.fromString(row.getString(4)),
            row.getInt(5),
            row.getString(6),
            address.isEmpty() ? null : URI.create(address),
            row.getBoolean(8),
            Set.of(Json.MAPPER.readValue(row.getString(9), String[].class)));
    return new Row(
        row.getObject(1, OffsetDateTime.class),
        UUID.fromString(row.getString(2)),
        new Roster.Heartbeat(node, row.getObject(3, OffsetDateTime.class).toInstant()));
  }
}
