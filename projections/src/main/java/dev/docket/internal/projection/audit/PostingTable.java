package dev.docket.internal.projection.audit;

import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jooq.DSLContext;

/** The table of the record index: an inverted index with one row for each term of each record. */
record PostingTable(DSLContext sql, String table) {

  /** What a search sorts records by: the time and position of a record's first seed. */
  record SortKey(long timeMicros, long position) {}

  record Posting(UUID term, SortKey sortKey) {}

  PostingTable(DSLContext sql, ReadModelVersion version) {
    this(sql, version.name("posting"));
  }

  void create() {
    sql.execute(
        "create table "
            + table
            + " (term uuid, time_us bigint, position bigint, primary key (term, time_us, position))");
  }

  void insert(Collection<Posting> postings) {
    String insert = "insert into " + table + " (term, time_us, position) values (?, ?, ?)";
    JdbcStatements.batch(sql, insert, postings, PostingTable::bind);
  }

  void delete(Collection<Posting> postings) {
    String delete = "delete from " + table + " where term = ? and time_us = ? and position = ?";
    JdbcStatements.batch(sql, delete, postings, PostingTable::bind);
  }

  /**
   * Finds the records before a sort key that have all the terms, newest first. The first term
   * drives the scan, so it should be the rarest.
   */
  List<SortKey> find(List<UUID> terms, long fromMicros, SortKey before, int limit) {
    List<Object> parameters =
        new ArrayList<>(
            List.of(fromMicros, before.timeMicros(), before.timeMicros(), before.position()));
    parameters.addAll(terms);
    parameters.add(limit);
    String alsoHas =
        " and exists (select 1 from "
            + table
            + " o where o.term = ? and o.time_us = p.time_us and o.position = p.position)";
    return JdbcStatements.query(
        sql,
        "select time_us, position from "
            + table
            + " p where time_us >= ? and time_us <= ? and (time_us < ? or position < ?) and term = ?"
            + alsoHas.repeat(terms.size() - 1)
            + " order by term desc, time_us desc, position desc limit ?",
        row -> new SortKey(row.getLong(1), row.getLong(2)),
        parameters.toArray());
  }

  List<SortKey> find(UUID term, int limit) {
    return find(List.of(term), Long.MIN_VALUE, new SortKey(Long.MAX_VALUE, 0), limit);
  }

  private static void bind(PreparedStatement statement, Posting posting) throws SQLException {
    statement.setObject(1, posting.term());
    statement.setLong(2, posting.sortKey().timeMicros());
    statement.setLong(3, posting.sortKey().position());
  }
}
