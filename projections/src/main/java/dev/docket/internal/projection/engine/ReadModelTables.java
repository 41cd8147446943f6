package dev.docket.internal.projection.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
   * Drops the versions that the catalog does not name: those that were replaced, refused, or left
   * by a rebuild that crashed. Returns the next free version number.
   */
  static long dropUnused(JobConnection connection) {
    DSLContext sql = connection.sql();
    Set<Long> inForce =
        new HashSet<>(sql.fetch("select edition from docket_read_model").getValues(0, Long.class));
    long highest = inForce.stream().max(Long::compare).orElse(0L);
    for (var tables : list(sql).entrySet()) {
      highest = Math.max(highest, tables.getKey().number());
      if (!inForce.contains(tables.getKey().number())) {
        for (String table : tables.getValue()) {
          sql.dropTableIfExists(DSL.name(table)).execute();
          connection
              .commit(); // Commit after each table, so that a reader of two tables cannot deadlock
          // with this.
        }
      }
    }
    connection.commit();
    return highest + 1;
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
}
