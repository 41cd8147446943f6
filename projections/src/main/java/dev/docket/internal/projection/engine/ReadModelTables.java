package dev.docket.internal.projection.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;

/** Lists, analyzes and drops the tables of read model versions. */
final class ReadModelTables {
  private ReadModelTables() {}

  static Map<ReadModelVersion, List<String>> list(DSLContext sql) {
    return list(sql, ReadModelVersion.SYNCHRONOUS_FAMILY);
  }

  static Map<ReadModelVersion, List<String>> list(DSLContext sql, String family) {
    Map<ReadModelVersion, List<String>> tables = new HashMap<>();
    for (String name :
        sql.fetch(
                "select table_name from information_schema.tables where table_schema = current_schema")
            .getValues(0, String.class)) {
      ReadModelVersion.ofTable(name)
          .filter(version -> version.family().equals(family))
          .ifPresent(
              version -> tables.computeIfAbsent(version, key -> new ArrayList<>()).add(name));
    }
    return tables;
  }

  /**
   * A version number for the writer's read models that no table has and the catalog does not name.
   */
  static long nextNumber(DSLContext sql) {
    Stream<Long> existing = list(sql).keySet().stream().map(ReadModelVersion::number);
    return Stream.concat(numbersInForce(sql).stream(), existing).reduce(0L, Math::max) + 1;
  }

  /**
   * Drops the versions that the catalog does not name: those that were replaced, refused, or left
   * by a rebuild that crashed.
   */
  static void dropUnused(JobConnection connection) {
    List<Long> inForce = numbersInForce(connection.sql());
    for (var tables : list(connection.sql()).entrySet()) {
      if (!inForce.contains(tables.getKey().number())) {
        drop(connection, tables.getValue());
      }
    }
    connection.commit();
  }

  /** Commits after each table, so that a reader of two tables cannot deadlock with it. */
  static void drop(JobConnection connection, List<String> tables) {
    for (String table : tables) {
      connection.sql().dropTableIfExists(DSL.name(table)).execute();
      connection.commit();
    }
  }

  /**
   * Updates PostgreSQL's planner statistics for tables that were just filled. H2 gathers its own as
   * rows arrive.
   */
  static void analyze(DSLContext sql, List<String> tables) {
    if (sql.family() == SQLDialect.POSTGRES) {
      tables.forEach(table -> sql.execute("analyze {0}", DSL.name(table)));
    }
  }

  private static List<Long> numbersInForce(DSLContext sql) {
    return sql.fetch("select edition from docket_read_model").getValues(0, Long.class);
  }
}
