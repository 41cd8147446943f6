package dev.docket.internal.projection.tenancy;

import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.tenancy.Membership;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jooq.DSLContext;

/** Reads the tables of the {@link DirectoryModel}. */
public record DirectoryReader(DSLContext sql, ReadModelVersion version) {

  /** A log's own record of a tenant. */
  public enum State {
    HELD,
    RELEASED,
    /** For good. No other state follows. */
    REMOVED
  }

  /** A tenant's log, and how many times that has changed. */
  public record Entry(String log, long moves) {}

  public static DirectoryReader of(ReadSnapshot snapshot) {
    return new DirectoryReader(snapshot.sql(), snapshot.version(DirectoryModel.MODEL));
  }

  /** Empty unless the log is one of several. */
  public Optional<Membership.Named> identity() {
    return JdbcStatements.first(
        sql,
        select("name, id, installation", DirectoryModel.LOGS) + " where installation is not null",
        row -> new Membership.Named(row.getString(1), row.getString(2), row.getString(3)));
  }

  /** The id of each further log, by its name. */
  public Map<String, String> furtherLogs() {
    return pairs(select("name, id", DirectoryModel.LOGS) + " where installation is null");
  }

  public Optional<Entry> placement(String tenant) {
    return JdbcStatements.first(
        sql,
        select("log, moves", DirectoryModel.PLACEMENTS) + " where name = ?",
        row -> new Entry(row.getString(1), row.getLong(2)),
        tenant);
  }

  /** Each tenant's log, in the order of their names. */
  public Map<String, String> placements() {
    return pairs(select("name, log", DirectoryModel.PLACEMENTS));
  }

  public Optional<State> holding(String tenant) {
    return JdbcStatements.first(
        sql,
        select("state", DirectoryModel.HOLDINGS) + " where name = ?",
        row -> State.valueOf(row.getString(1)),
        tenant);
  }

  public boolean hasRemoved(String tenant) {
    return holding(tenant).filter(State.REMOVED::equals).isPresent();
  }

  /** The tenants of which the log has this record. */
  public List<String> tenants(State state) {
    return JdbcStatements.query(
        sql,
        select("name", DirectoryModel.HOLDINGS) + " where state = ?",
        row -> row.getString(1),
        state.name());
  }

  /** A log that is not one of several holds every tenant of which it has no record. */
  public boolean holds(String tenant) {
    return holding(tenant).map(State.HELD::equals).orElseGet(() -> identity().isEmpty());
  }

  boolean holdsEveryTenant() {
    String anyRow =
        select("1", DirectoryModel.LOGS) + " union all " + select("1", DirectoryModel.HOLDINGS);
    return JdbcStatements.first(sql, anyRow + " fetch first row only", row -> true).isEmpty();
  }

  Map<String, Long> tenantCounts() {
    Map<String, Long> counts = new HashMap<>();
    pairs(select("log, count(*)", DirectoryModel.PLACEMENTS) + " group by log")
        .forEach((log, count) -> counts.put(log, Long.valueOf(count)));
    return counts;
  }

  private Map<String, String> pairs(String query) {
    Map<String, String> pairs = new TreeMap<>();
    JdbcStatements.query(sql, query, row -> Map.entry(row.getString(1), row.getString(2)))
        .forEach(pair -> pairs.put(pair.getKey(), pair.getValue()));
    return pairs;
  }

  private String select(String columns, String table) {
    return "select " + columns + " from " + version.name(table);
  }
}
