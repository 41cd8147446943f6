package dev.docket.records;

import dev.docket.readmodel.Edition;
import dev.docket.readmodel.Statements;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jooq.DSLContext;

/** The table of the record index: an inverted index with one row for each term of each record. */
final class Postings {
  private final DSLContext sql;
  private final String table;

  /** What a search sorts records by: the time and position of a record's first seed. */
  record Place(long timeMicros, long position) {}

  record Posting(UUID term, Place place) {}

  Postings(DSLContext sql, Edition edition) {
    this.sql = sql;
    table = edition.name("posting");
  }

  void create() {
    sql.execute(
        "create table "
            + table
            + " (term uuid, time_us bigint, position bigint, primary key (term, time_us, position))");
  }

  void insert(Collection<Posting> postings) {
    Statements.batch(
        sql,
        "insert into " + table + " (term, time_us, position) values (?, ?, ?)",
        postings,
        Postings::bind);
  }

  void delete(Collection<Posting> postings) {
    Statements.batch(
        sql,
        "delete from " + table + " where term = ? and time_us = ? and position = ?",
        postings,
        Postings::bind);
  }

  /**
   * Finds the records before a sort key that have all the terms, newest first. The first term
   * drives the scan, so it should be the rarest.
   */
  List<Place> find(List<UUID> terms, long fromMicros, Place before, int limit) {
    List<Object> parameters =
        new ArrayList<>(
            List.of(fromMicros, before.timeMicros(), before.timeMicros(), before.position()));
    parameters.addAll(terms);
    parameters.add(limit);
    String alsoHas =
        " and exists (select 1 from "
            + table
            + " o where o.term = ? and o.time_us = p.time_us and o.position = p.position)";
    return Statements.query(
        sql,
        "select time_us, position from "
            + table
            + " p where time_us >= ? and time_us <= ? and (time_us < ? or position < ?) and term = ?"
            + alsoHas.repeat(terms.size() - 1)
            + " order by term desc, time_us desc, position desc limit ?",
        row -> new Place(row.getLong(1), row.getLong(2)),
        parameters.toArray());
  }

  List<Place> find(UUID term, int limit) {
    return find(List.of(term), Long.MIN_VALUE, new Place(Long.MAX_VALUE, 0), limit);
  }

  private static void bind(PreparedStatement statement, Posting posting) throws SQLException {
    statement.setObject(1, posting.term());
    statement.setLong(2, posting.place().timeMicros());
    statement.setLong(3, posting.place().position());
  }
}
