package dev.docket.internal.projection.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import dev.docket.internal.projection.query.check.QueryChecker;
import dev.docket.internal.projection.query.check.QuerySchema;
import dev.docket.internal.projection.query.sql.RowSource;
import dev.docket.internal.projection.query.sql.SqlQuery;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryRequest;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Counts the rows that PostgreSQL reads while its statistics and plans are of empty tables. */
class PostgresPlanTest {

  private static final Actor CLERK = Actor.of("cleo", "acme", "clerk");
  private static final QueryRequest PARTS = QueryRequest.of("shop.part", "list").limit(5);
  private static final String PROGRAM =
      """
      blueprint: shop
      roles: [clerk]
      modules:
        shop:
          entities:
            part:
              facets:
                identity:
                  fields:
                    name: {type: string}
                    code: {type: string, unique: true}
                    within: {type: ref, to: shop.part}
                  actions:
                    create: {roles: [clerk]}
              projections:
                list: {roles: [clerk], fields: [name, code, within.name], sort: [name]}
      """;

  private record Read(SqlQuery.FetchedPage page, long tableRows) {}

  @Test
  void aKeyedQueryAndAPlainPageReadOnlyTheirOwnRows() {
    List<QueryRequest> queries =
        List.of(
            PARTS,
            PARTS.where(Filter.eq("id", "p77")),
            PARTS.where(Filter.test("id", Operator.IN, List.of("p7", "p8"))),
            PARTS.where(Filter.eq("code", "c77")));
    try (var docket =
        DocketAssembly.start(DocketSettings.of(TestDatabases.create(DatabaseVendor.POSTGRESQL)))) {
      docket.deployFile(ProgramSource.ofText("shop.yaml", PROGRAM));
      // The driver prepares a statement at its fifth use.
      for (int use = 0; use < 8; use++) {
        queries.forEach(query -> assertThat(read(docket, query).page().rows()).isEmpty());
      }
      for (int first = 0; first < 400; first += 100) {
        List<ActionCommand> parts =
            IntStream.range(first, first + 100).mapToObj(PostgresPlanTest::part).toList();
        assertThat(docket.call(new ExecuteActions(CLERK, ActionRequest.of(parts))).error())
            .isNull();
      }

      List<Read> reads = queries.stream().map(query -> read(docket, query)).toList();

      assertThat(reads).extracting(read -> read.page().rows().size()).containsExactly(5, 1, 2, 1);
      assertThat(reads).allSatisfy(read -> assertThat(read.tableRows()).isBetween(1L, 12L));
      assertThat(read(docket, PARTS.after(reads.get(0).page().next())).tableRows())
          .isBetween(1L, 14L);
    }
  }

  private static ActionCommand part(int n) {
    return ActionCommand.of(
        "shop.part.create",
        "p" + n,
        n == 0
            ? Map.of("name", "Whole")
            : Map.of("name", "Part " + n, "code", "c" + n, "within", "p" + n / 2));
  }

  private static Read read(DocketAssembly docket, QueryRequest request) {
    return docket
        .engine()
        .store()
        .read(
            snapshot -> {
              var projection =
                  AuthorizedProjection.of(
                      snapshot.program().blueprint(),
                      QuerySchema.of(snapshot.program()),
                      CLERK,
                      request,
                      Instant.EPOCH);
              var query =
                  new SqlQuery(
                      snapshot.sql(),
                      RowSource.current(snapshot),
                      QueryChecker.check(projection, request));
              String table =
                  snapshot.version(InstanceReadModel.MODEL).name(projection.table().suffix());
              long before = rowsRead(snapshot, table);
              SqlQuery.FetchedPage page = query.fetchPage();
              assertThat(
                      snapshot
                          .sql()
                          .fetchValue(
                              "select current_setting('plan_cache_mode') || current_setting('enable_sort')"))
                  .as("the settings for the read's later statements")
                  .isEqualTo("force_custom_planon");
              return new Read(page, rowsRead(snapshot, table) - before);
            });
  }

  private static long rowsRead(ReadSnapshot snapshot, String table) {
    return snapshot
        .sql()
        .fetchSingle(
            "select seq_tup_read + idx_tup_fetch from pg_stat_xact_user_tables where relname = ?",
            table)
        .get(0, Long.class);
  }
}
