package dev.docket.bench;

import static dev.docket.bench.SalesTables.INVOICES;

import dev.docket.internal.json.Json;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.query.Grouping;
import dev.docket.query.QueryRequest;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import org.jooq.SQLDialect;

/**
 * Reports against the same SQL by hand, through JDBC, on a plain table in the same database: one
 * column for each field, native dates, and no tenant.
 */
final class ReportBench {
  private static final List<Case> CASES =
      List.of(
          new Case(
              "Count and sum by country",
              "'by': ['country'], 'aggregates': [{'fn': 'sum', 'field': 'total'}, {'fn': 'count'}]",
              "select country, sum(total), count(*) from plain group by country order by 1"),
          new Case(
              "By country and month, with `countDistinct`, a filter and `having`",
              """
              'by': ['country', {'field': 'issuedOn', 'bucket': 'month'}],
              'aggregates': [{'fn': 'sum', 'field': 'total', 'as': 'billed'},
                {'fn': 'countDistinct', 'field': 'customer'},
                {'fn': 'count', 'filter': {'field': 'status', 'op': 'eq', 'value': 'late'}}],
              'having': {'field': 'billed', 'op': 'gt', 'value': '100'}""",
              """
              select country, date_trunc('month', cast(issued_on as timestamp)) m, sum(total),
                count(distinct customer), count(*) filter (where status = 'late')
              from plain group by country, m having sum(total) > 100 order by 1, 2"""),
          new Case(
              "Sum in four bands of a date",
              """
              'by': [{'field': 'issuedOn', 'bounds': ['2022-01-01', '2024-01-01', '2025-01-01']}],
              'aggregates': [{'fn': 'sum', 'field': 'total'}, {'fn': 'count'}]""",
              """
              select case when issued_on < date '2022-01-01' then 0 when issued_on < date '2024-01-01' then 1
                when issued_on < date '2025-01-01' then 2 else 3 end band, sum(total), count(*)
              from plain group by band order by 1"""),
          new Case(
              "Average by a timestamp's month in Berlin",
              """
              'by': [{'field': 'paidAt', 'bucket': 'month'}],
              'aggregates': [{'fn': 'avg', 'field': 'total'}, {'fn': 'count'}]""",
              """
              select date_trunc('month', paid_at at time zone 'Europe/Berlin') m, avg(total), count(*)
              from plain group by m order by 1"""));

  /** The last column of both answers is a count, which shows that they agree. */
  private record Case(String name, String group, String sql) {}

  private ReportBench() {}

  static void run(String name, SalesTables tables) throws Exception {
    copyToPlainTable(tables);
    Measurements.table(name, "By hand", "Docket", "Ratio");
    for (Case report : CASES) {
      Grouping group = Grouping.read(Json.parse("{" + report.group().replace('\'', '"') + "}"));
      QueryRequest request = INVOICES.groupedBy(group).limit(1_000);
      List<Long> counts =
          Json.trees(tables.query(request).rows()).stream()
              .map(row -> row.get("count").longValue())
              .toList();
      if (!sorted(counts).equals(sorted(byHand(tables, report.sql())))) {
        throw new IllegalStateException("The answers differ: " + report.name());
      }
      Measurements.compare(
          report.name(), 1, () -> byHand(tables, report.sql()), () -> tables.query(request));
    }
  }

  private static List<Long> sorted(List<Long> counts) {
    return counts.stream().sorted().toList();
  }

  private static List<Long> byHand(SalesTables tables, String sql) {
    return tables
        .store()
        .read(
            snapshot ->
                snapshot
                    .sql()
                    .connectionResult(
                        connection -> {
                          // H2 keeps the offset, which would split a month in which it changes.
                          String own =
                              snapshot.sql().family() == SQLDialect.H2
                                  ? sql.replace(
                                      "date_trunc('month', paid_at at time zone 'Europe/Berlin')",
                                      "datediff(month, date '1970-01-01', paid_at at time zone 'Europe/Berlin')")
                                  : sql;
                          List<Long> counts = new ArrayList<>();
                          try (var statement = connection.prepareStatement(own);
                              ResultSet found = statement.executeQuery()) {
                            while (found.next()) {
                              counts.add(found.getLong(found.getMetaData().getColumnCount()));
                            }
                          }
                          return counts;
                        }));
  }

  private static void copyToPlainTable(SalesTables tables) {
    String copy =
        tables
            .store()
            .read(
                snapshot -> {
                  var program = snapshot.program();
                  var table =
                      EntityTable.of(program, program.blueprint().entity(INVOICES.entity()));
                  String select =
                      "insert into plain select id, <title>, <customer>, <country>, <status>, <total>,"
                          + " date '1970-01-01' + cast(<issuedOn> as integer),"
                          + " timestamp with time zone '1970-01-01 00:00:00Z' + <paidAt> / 1000000 * interval '1' second from "
                          + snapshot
                              .catalog()
                              .version(InstanceReadModel.MODEL)
                              .name(table.suffix());
                  for (String field : table.entity().fields().keySet()) {
                    select = select.replace("<" + field + ">", table.columnsOf(field).column());
                  }
                  return select;
                });
    tables
        .store()
        .runJob(
            job -> {
              job.sql()
                  .execute(
                      """
                      create table plain (id varchar primary key, title varchar, customer varchar, country varchar,
                        status varchar, total numeric(12, 2), issued_on date, paid_at timestamp with time zone)""");
              job.sql().execute(copy);
              job.sql().execute("analyze");
              job.commit();
              return null;
            });
  }
}
