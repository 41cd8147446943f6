package dev.docket.internal.projection.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * Writes that are sent to the database in one round trip. In a small batch, waiting for each write
 * costs more than the writes do. They hold only values, so any thread may send them.
 */
public final class PipelinedWrites {
  private final List<Write> writes = new ArrayList<>();

  /** One statement with its values. */
  public interface Write {
    /** Its PostgreSQL text, which may be combined with others into one statement. */
    String sql();

    /** Sets its parameters, from an index on, and returns the next index. */
    int bind(PreparedStatement statement, int first) throws SQLException;

    /** Runs it by itself, since H2 cannot combine writes. */
    void runAlone(DSLContext sql);
  }

  private record Plain(String sql, List<Object> parameters) implements Write {
    @Override
    public int bind(PreparedStatement statement, int first) throws SQLException {
      for (int i = 0; i < parameters.size(); i++) {
        statement.setObject(first + i, parameters.get(i));
      }
      return first + parameters.size();
    }

    @Override
    public void runAlone(DSLContext context) {
      JdbcStatements.batch(context, sql, List.of(this), (statement, self) -> bind(statement, 1));
    }
  }

  private PipelinedWrites() {}

  /** Runs a statement now, or later if writes are being collected on this context. */
  public static void write(DSLContext sql, String statement, Object... parameters) {
    sendOrCollect(sql, new Plain(statement, List.of(parameters)));
  }

  /**
   * Collects the writes, {@link BulkWrite} ones included, that {@code writing} makes on a context,
   * and sends none. The action must not read a table after a write to it, or write it in another
   * way.
   */
  public static PipelinedWrites collect(DSLContext sql, Runnable writing) {
    var pipeline = new PipelinedWrites();
    sql.data(PipelinedWrites.class, pipeline);
    try {
      writing.run();
    } finally {
      sql.data().remove(PipelinedWrites.class);
    }
    return pipeline;
  }

  /**
   * Runs the first write, then the others, and commits unless one fails. No two may touch the same
   * row. PostgreSQL gets the commit with the writes, so it may succeed even if the connection is
   * lost before any write is answered.
   *
   * @param inTransaction whether the connection has a transaction open
   */
  public void sendAndCommit(DSLContext sql, boolean inTransaction) {
    if (sql.family() == SQLDialect.H2) {
      writes.forEach(write -> write.runAlone(sql));
      sql.connection(Connection::commit);
      return;
    }
    // In any other order the same writes would be another statement, to be parsed and planned.
    writes
        .subList(Math.min(1, writes.size()), writes.size())
        .sort(Comparator.comparing(Write::sql));
    if (inTransaction) {
      execute(sql, text() + "commit", writes, true);
    } else {
      // The driver's own begin is answered apart from the rest, and so wakes this thread early.
      sql.connection(connection -> connection.setAutoCommit(true));
      execute(sql, "begin; " + text() + "commit", writes, true);
      sql.connection(connection -> connection.setAutoCommit(false));
    }
  }

  /** Each statement has a fixed cost, so all writes after the first are combined into one. */
  private String text() {
    var text = new StringBuilder();
    for (int i = 0; i < writes.size(); i++) {
      String write = writes.get(i).sql();
      if (i == 0 || i == writes.size() - 1) {
        text.append(write).append("; ");
      } else {
        text.append(i == 1 ? "with w" : ", w").append(i).append(" as (").append(write).append(") ");
      }
    }
    return text.toString();
  }

  static void sendOrCollect(DSLContext sql, Write write) {
    if (sql.data(PipelinedWrites.class) instanceof PipelinedWrites open) {
      open.writes.add(write);
    } else if (sql.family() == SQLDialect.H2) {
      write.runAlone(sql);
    } else {
      execute(sql, write.sql(), List.of(write), false);
    }
  }

  private static void execute(
      DSLContext sql, String statements, List<Write> writes, boolean commits) {
    sql.connection(
        connection -> {
          try (PreparedStatement prepared = connection.prepareStatement(statements)) {
            int index = 1;
            for (Write write : writes) {
              index = write.bind(prepared, index);
            }
            prepared.execute();
            if (commits) {
              JdbcStatements.requireConfirmed(prepared);
            }
          }
        });
  }
}
