package dev.docket.readmodel;

import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.List;
import org.jooq.DSLContext;

/**
 * Sends several {@link Bulk} writes to PostgreSQL together. With few requests in a batch, waiting
 * for each costs more than the writes do.
 */
public final class RoundTrip {
  private final List<String> statements = new ArrayList<>();
  private final List<Object> parameters = new ArrayList<>();

  private RoundTrip() {}

  /**
   * Holds back the bulk writes that {@code writing} makes until it ends. It must not read, or
   * otherwise write, their tables.
   */
  public static void gather(DSLContext sql, Runnable writing) {
    var trip = new RoundTrip();
    sql.data(RoundTrip.class, trip);
    try {
      writing.run();
    } finally {
      sql.data().remove(RoundTrip.class);
    }
    if (!trip.statements.isEmpty()) {
      execute(sql, String.join("; ", trip.statements), trip.parameters);
    }
  }

  static void send(DSLContext sql, String statement, List<Object> parameters) {
    if (sql.data(RoundTrip.class) instanceof RoundTrip open) {
      open.statements.add(statement);
      open.parameters.addAll(parameters);
    } else {
      execute(sql, statement, parameters);
    }
  }

  private static void execute(DSLContext sql, String statements, List<Object> parameters) {
    sql.connection(
        connection -> {
          try (PreparedStatement prepared = connection.prepareStatement(statements)) {
            for (int i = 0; i < parameters.size(); i++) {
              prepared.setObject(i + 1, parameters.get(i));
            }
            prepared.execute();
          }
        });
  }
}
