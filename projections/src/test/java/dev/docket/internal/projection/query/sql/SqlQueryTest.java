package dev.docket.internal.projection.query.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.identity.Actor;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.QueryChecker;
import dev.docket.internal.projection.query.check.QuerySchema;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryRequest;
import dev.docket.testing.projection.DepotModel;
import dev.docket.testing.projection.InMemoryNode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.Select;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The form of the SQL, which the contracts cannot see. They check the rows that it gives. */
class SqlQueryTest {
  private static final Program PROGRAM = InMemoryNode.link(Program.NONE, DepotModel.PROGRAM);
  private static final QueryRequest ITEMS = QueryRequest.of(DepotModel.ITEM, "all");
  private static final DSLContext POSTGRES = DSL.using(SQLDialect.POSTGRES);

  @ParameterizedTest
  @EnumSource(value = Operator.class, names = "IS_NULL", mode = EnumSource.Mode.EXCLUDE)
  void aCallersTextReachesTheDatabaseOnlyAsAParameter(Operator operator) {
    Object value = operator == Operator.IN ? List.of("secret'") : "secret'";
    Select<?> select =
        select(
            QueryRequest.of(DepotModel.ITEM, "mine")
                .where(Filter.test("title", operator, value))
                .searching("sought'"));

    assertThat(select.getSQL()).doesNotContain("secret", "sought", "ann", "acme");
    assertThat(select.getBindValues()).contains("sought'", "ann", "acme");
  }

  @Test
  void eachRefIsJoinedOnceAndOnlyIfSomethingReadsThroughIt() {
    assertThat(tables(ITEMS.selecting("keeper"))).containsExactly(DepotModel.ITEM);
    assertThat(tables(ITEMS.selecting("keeper.name", "keeper.worth", "keeper.region.name")))
        .containsExactly(DepotModel.ITEM, DepotModel.KEEPER, DepotModel.REGION);
  }

  @Test
  void aStatementStartsFromTheTableWhoseUniqueFieldIsRequired() {
    assertThat(tables(QueryRequest.of(DepotModel.ITEM, "mine")))
        .containsExactly(DepotModel.KEEPER, DepotModel.ITEM);
  }

  @Test
  void onlyAnEqualityThatEveryRowMustMeetChoosesTheIndex() {
    Filter code = Filter.eq("code", "x");

    assertThat(drivingPath(Filter.and(Filter.eq("keeper", "k"), code))).contains("code");
    assertThat(drivingPath(Filter.test("keeper", Operator.IN, List.of("k")))).contains("keeper");
    assertThat(drivingPath(Filter.test("code", Operator.NE, "x"))).isEmpty();
    assertThat(drivingPath(Filter.not(code))).isEmpty();
    assertThat(drivingPath(Filter.or(code, Filter.isNull("code")))).isEmpty();
    assertThat(drivingPath(Filter.eq("title", "x"))).isEmpty();
  }

  private static Optional<String> drivingPath(Filter filter) {
    return DrivingPath.of(check(ITEMS.where(filter))).map(test -> test.path().name());
  }

  /** The entities in the from clause, in its order. */
  private static List<String> tables(QueryRequest request) {
    return Pattern.compile("<(.*?)>")
        .matcher(select(request).getSQL())
        .results()
        .map(table -> table.group(1))
        .toList();
  }

  private static Select<?> select(QueryRequest request) {
    CheckedQuery query = check(request);
    RowSource source =
        (table, alias, index) -> DSL.table(DSL.name("<" + table.entity().name() + ">")).as(alias);
    LoweredQuery rows =
        new SqlQuery(POSTGRES, source, query).lower(query.shown(), Optional.empty());
    return POSTGRES.selectOne().from(rows.from()).where(rows.where());
  }

  private static CheckedQuery check(QueryRequest request) {
    Actor actor = Actor.of("ann", "acme", "clerk");
    return QueryChecker.check(
        AuthorizedProjection.of(
            PROGRAM.blueprint(), QuerySchema.of(PROGRAM), actor, request, Instant.EPOCH),
        request);
  }
}
