package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.PlanActions;
import dev.docket.action.PreflightActions;
import dev.docket.admission.ApplyGraph;
import dev.docket.admission.GetCluster;
import dev.docket.admission.GetSpec;
import dev.docket.admission.ListHistory;
import dev.docket.admission.PlanGraph;
import dev.docket.api.Request;
import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkRequest;
import dev.docket.bulk.ListBulkResults;
import dev.docket.bulk.PlanBulkJob;
import dev.docket.bulk.StartBulkJob;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.GetDeployment;
import dev.docket.deployment.PlanDeployment;
import dev.docket.discovery.GetManifest;
import dev.docket.fixtures.SampleGraphs;
import dev.docket.graph.GraphSpec;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.query.Aggregate;
import dev.docket.query.Filter;
import dev.docket.query.GroupKey;
import dev.docket.query.Grouping;
import dev.docket.query.Include;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.TestGraphs;
import dev.docket.value.AnyValue;
import dev.docket.value.Values;
import java.math.BigDecimal;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.axonframework.serialization.Serializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Real requests and their answers pass through Axon's serializers, as on a distributed bus. */
class MessageSerializationTest {
  private static final BigDecimal AMOUNT = new BigDecimal("1234567890123456.78");
  private static final GraphSpec GRAPH = GraphSpec.decode(SampleGraphs.sequence("work"));
  private static final String PROGRAM =
      """
      blueprint: p
      config: {rate: {type: decimal, scale: 2, value: 1234567890123456.78}}
      modules:
        m:
          entities:
            e:
              facets:
                identity:
                  fields:
                    amount: {type: decimal, scale: 2, max: 1234567890123456.79}
                  actions:
                    update: {roles: ["*"]}
                    create: {roles: ["*"], emit: {Priced: {amount: self.amount}}}
              projections:
                all: {roles: ["*"], fields: [amount]}
      """;

  private static DocketAssembly docket;

  private final Actor actor =
      Actor.of("ann", UUID.randomUUID().toString(), Roles.ADMIN, Roles.AUDITOR, Roles.OPERATOR);

  @BeforeAll
  static void start() {
    docket =
        DocketAssembly.start(
            DocketSettings.of(Location.memory()).with(TestGraphs.workersOf(GRAPH)));
    docket.call(ApplyDeployment.of(Actor.of("admin", "t", Roles.ADMIN), PROGRAM, "k"));
  }

  @AfterAll
  static void stop() {
    docket.close();
  }

  static Stream<Named<Serializer>> serializers() {
    return EveryMessageTravelsTest.serializers();
  }

  @ParameterizedTest
  @MethodSource("serializers")
  void aDecimalIsCommittedAndFoundExactly(Serializer serializer) {
    var create = ActionRequest.of(ActionCommand.of("m.e.create", "x", Map.of("amount", AMOUNT)));
    call(serializer, new PlanActions(actor, create));
    call(serializer, new PreflightActions(actor, create));
    ActionRecord record = call(serializer, new ExecuteActions(actor, create));
    call(serializer, new ExplainRecord(actor, record.recordId()));
    assertThat(call(serializer, new ExecuteActions(actor, create)).error()).isNotNull();

    var query = QueryRequest.of("m.e", "all").where(Filter.eq("amount", AMOUNT));
    assertThat(call(serializer, new RunQuery(actor, query)).rows())
        .extracting(row -> row.decimal("amount"))
        .containsExactly(AMOUNT);

    BulkRequest many =
        BulkRequest.of("m.e.update", "all", Map.of("amount", AMOUNT))
            .where(Filter.eq("amount", AMOUNT));
    assertThat(call(serializer, new PlanBulkJob(actor, many, null, 1)).results())
        .containsExactly(new PlanBulkJob.Result("x", true, null));
    BulkJob job = call(serializer, new StartBulkJob(actor, many));
    docket.deliverDue();
    assertThat(call(serializer, new ListBulkResults(actor, job.jobId(), false, null, 1)).results())
        .hasSize(1);

    Grouping group =
        Grouping.of(GroupKey.bands("amount", "band", AMOUNT, AMOUNT.add(new BigDecimal("0.01"))))
            .with(Aggregate.sum("amount", "sum").where(Filter.eq("amount", AMOUNT)))
            .keeping(Filter.eq("sum", AMOUNT));
    assertThat(call(serializer, new RunQuery(actor, query.groupedBy(group))).rows())
        .extracting(Values::toString)
        .containsExactly("{\"band\":1,\"sum\":\"1234567890123456.78\"}");

    Filter exact = Filter.eq("amount", AMOUNT.toPlainString());
    QueryRequest nested =
        query
            .where(Filter.any("parts", "all", exact))
            .including(
                Include.of("parts", "all").where(exact).including(Include.of("parts", "all")));
    var sent = serializer.serialize(new RunQuery(actor, nested), byte[].class);
    assertThat(serializer.<byte[], RunQuery>deserialize(sent).request()).isEqualTo(nested);
  }

  @ParameterizedTest
  @MethodSource("serializers")
  void aProgramKeepsItsRevision(Serializer serializer) {
    call(serializer, new GetManifest(actor));
    var deployed = call(serializer, new GetDeployment(actor));
    call(serializer, new PlanDeployment(actor, AnyValue.of(deployed.blueprint())));
    assertThat(Json.text(deployed)).contains("1234567890123456.79");
  }

  @ParameterizedTest
  @MethodSource("serializers")
  void aRunsInputKeepsItsDigitsAndNullStaysApartFromNone(Serializer serializer) {
    for (JsonNode input :
        new JsonNode[] {Json.tree(Map.of("n", AMOUNT)), Json.parse("1.10"), null}) {
      pass(serializer, new ApplyGraph(actor, "c", GRAPH, input, false, null, "k"));
    }
    call(serializer, new PlanGraph(actor, "c", GRAPH));
    call(serializer, ApplyGraph.dryRun(actor, "c", GRAPH));
    call(serializer, new ApplyGraph(actor, "c", GRAPH, Json.parse("null"), false, null, "k"));
    call(serializer, new GetCluster(actor, "c", null));
    call(serializer, new GetSpec(actor, "c", 1L, null));
    call(serializer, new ListHistory(actor, "c", 0, 10));
  }

  private static <R> R call(Serializer serializer, Request<R> request) {
    return pass(serializer, docket.call(pass(serializer, request)));
  }

  private static <T> T pass(Serializer serializer, T message) {
    T arrived = serializer.deserialize(serializer.serialize(message, byte[].class));
    assertThat(Json.text(arrived)).isEqualTo(Json.text(message));
    return arrived;
  }
}
