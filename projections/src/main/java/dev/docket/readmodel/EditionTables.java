package dev.docket.readmodel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;

/** Finds and removes the tables of editions. */
final class EditionTables {
  private EditionTables() {}

  static Map<Edition, List<String>> list(DSLContext sql) {
    return list(sql, Edition.LIVE);
  }

  static Map<Edition, List<String>> list(DSLContext sql, String family) {
    Map<Edition, List<String>> tables = new HashMap<>();
    for (String name :
        sql.fetch(
                "select table_name from information_schema.tables where table_schema = current_schema")
            .getValues(0, String.class)) {
      Edition.owning(name)
          .filter(edition -> edition.family().equals(family))
          .ifPresent(
              edition -> tables.computeIfAbsent(edition, key -> new ArrayList<>()).add(name));
    }
    return tables;
  }

  /**
   * Drops what no pointer names: editions that were replaced, refused, or left by a killed rebuild.
   * Returns the next free number.
   */
  static long sweep(Workshop workshop) {
    DSLContext sql = workshop.sql();
    Set<Long> inForce =
        new HashSet<>(sql.fetch("select edition from docket_read_model").getValues(0, Long.class));
    long highest = inForce.stream().max(Long::compare).orElse(0L);
    for (var tables : list(sql).entrySet()) {
      highest = Math.max(highest, tables.getKey().number());
      if (!inForce.contains(tables.getKey().number())) {
        for (String table : tables.getValue()) {
          sql.dropTableIfExists(DSL.name(table)).execute();
          workshop
              .commit(); // One lock at a time, so that no reader of two tables can deadlock with
          // this.
        }
      }
    }
    workshop.commit();
    return highest + 1;
  }

  /**
   * Gives PostgreSQL's planner figures for tables that were filled a moment ago. H2 gathers its own
   * as rows arrive.
   */
  static void analyze(DSLContext sql, List<String> tables) {
    if (sql.family() == SQLDialect.POSTGRES) {
      tables.forEach(table -> sql.execute("analyze {0}", DSL.name(table)));
    }
  }
}
