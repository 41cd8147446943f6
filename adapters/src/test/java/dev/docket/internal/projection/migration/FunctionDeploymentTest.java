package dev.docket.internal.projection.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.PlanActions;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.TestRuntimes;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.value.AnyValue;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a deployment, a query and a plan see through a call. */
class FunctionDeploymentTest {
  private static final Actor ADMIN = Actor.of("root", "ops", Roles.ADMIN);
  private static final Actor CLERK = Actor.of("cy", "t", "clerk");
  private static final String PROGRAM =
      """
      blueprint: bills
      roles: [clerk]
      modules:
        m:
          functions:
            rate: {returns: decimal, is: 0.1}
            tax: {params: {bill: {type: ref, to: bill}}, returns: decimal, is: bill.net * rate()}
            small: {params: {net: decimal}, returns: boolean, is: net < 1000}
            owns: {params: {bill: {type: ref, to: bill}, who: string}, returns: boolean, is: "bill.owner == who || small(bill.net)"}
            either: {params: {owner: string, net: decimal}, returns: boolean, is: "owner == 'x' && net > 0"}
            shared: {params: {owner: string, all: boolean}, returns: boolean, is: all || owner == actor.id}
            serial: {returns: string, is: "'No ' + string(next('bill' + string(today.year())))"}
            secretOf: {params: {bill: {type: ref, to: bill}}, returns: string, is: bill.secret}
          entities:
            bill:
              facets:
                identity:
                  fields:
                    net: {type: decimal, scale: 2}
                    owner: {type: string}
                    secret: {type: string, default: hush}
                    tax: {type: decimal, scale: 2, derive: tax(self)}
                  invariants:
                    modest: {check: "!has(self.net) || small(self.net / 10)"}
                  actions:
                    create: {roles: [clerk]}
                    number: {roles: [clerk], set: {secret: serial()}, output: {serial: self.secret}}
                    show: {roles: [clerk], output: {tax: tax(self), secret: secretOf(self)}}
              projections:
                all: {roles: [clerk], fields: [net, tax]}
                own: {roles: [clerk], fields: [net], where: "owns(self, actor.id)"}
                not: {roles: [clerk], fields: [net], where: "!either(self.owner, self.net)"}
                shared: {roles: [clerk], fields: [net], where: "shared(self.owner, 'clerk' in actor.roles)"}
      """;

  @ParameterizedTest
  @EnumSource
  void aRowIsShownWhereTheCallIsTrueAndNotWhereItFails(DatabaseVendor vendor) {
    try (DocketAssembly docket = start(vendor)) {
      assertThat(column(docket, "own", "id")).containsExactly("a", "c", "d");
      assertThat(column(docket, "not", "id")).containsExactly("a");
      assertThat(column(docket, "shared", "id")).containsExactly("a", "b", "d");
    }
  }

  @ParameterizedTest
  @EnumSource
  void changingABodyChangesTheFieldsAndInvariantsThatCallIt(DatabaseVendor vendor) {
    try (DocketAssembly docket = start(vendor)) {
      String raised = PROGRAM.replace("is: 0.1", "is: 0.2");

      assertThatThrownBy(() -> deploy(docket, raised)).hasMessageContaining("restate");
      assertThatThrownBy(() -> deploy(docket, PROGRAM.replace("< 1000", "< 100")))
          .hasMessageContaining("modest");

      String restated = raised.replace("derive: tax(self)}", "derive: tax(self), restate: true}");
      assertThat(
              docket
                  .call(new ApplyDeployment(ADMIN, AnyValue.of(restated), true, null, null))
                  .diff()
                  .render())
          .contains(
              "~ m.rate  is: 0.1 -> 0.2", "~ m.bill.identity.tax  is of m.rate(): 0.1 -> 0.2");
      deploy(docket, restated);
      assertThat(column(docket, "all", "tax")).containsExactly("400.00", "600.00", "2.00", "");
    }
  }

  @Test
  void aMigrationCallsTheNewProgramsFunctionsOnTheOldInstance() {
    try (DocketAssembly docket = start(DatabaseVendor.H2)) {
      deploy(
          docket,
          PROGRAM
              .replace(
                  "owner: {type: string}",
                  "owner: {type: string}\n              copy: {type: string, migrate: secretOf(old)}")
              .replace("fields: [net, tax]", "fields: [copy]"));

      assertThat(column(docket, "all", "copy")).containsOnly("hush");
    }
  }

  @Test
  void aPlanLeavesOutWhatABodyReadsFromHiddenFields() {
    try (DocketAssembly docket = start(DatabaseVendor.H2)) {
      var show = ActionRequest.of(ActionCommand.of("m.bill.identity.show", "a", Map.of()));

      assertThat(Json.text(docket.call(new PlanActions(CLERK, show))))
          .contains("200.00")
          .doesNotContain("hush");
    }
  }

  @Test
  void aPlanLeavesOutTheNextNumberOfASequenceHoweverItIsNamed() {
    try (DocketAssembly docket = start(DatabaseVendor.H2)) {
      var both =
          ActionRequest.of(
              ActionCommand.of("m.bill.create", "new", Map.of()),
              ActionCommand.of("m.bill.identity.number", "new", Map.of()));

      assertThat(Json.text(docket.call(new PlanActions(CLERK, both)))).doesNotContain("No 1");
      assertThat(Json.text(docket.call(new ExecuteActions(CLERK, both)))).contains("No 1");
    }
  }

  private static DocketAssembly start(DatabaseVendor vendor) {
    DocketAssembly docket = TestRuntimes.start(vendor, Clock.systemUTC(), List.of());
    deploy(docket, PROGRAM);
    ActionRecord record =
        docket.call(
            new ExecuteActions(
                CLERK,
                ActionRequest.of(
                    ActionCommand.of("m.bill.create", "a", Map.of("net", "2000", "owner", "cy")),
                    ActionCommand.of("m.bill.create", "b", Map.of("net", "3000", "owner", "x")),
                    ActionCommand.of("m.bill.create", "c", Map.of("net", "10")),
                    ActionCommand.of("m.bill.create", "d", Map.of("owner", "cy")))));
    assertThat(record.error()).isNull();
    return docket;
  }

  private static void deploy(DocketAssembly docket, String program) {
    docket.call(ApplyDeployment.of(ADMIN, program, UUID.randomUUID().toString()));
  }

  private static List<String> column(DocketAssembly docket, String projection, String field) {
    return Json.tree(docket.call(new RunQuery(CLERK, QueryRequest.of("m.bill", projection))).rows())
        .valueStream()
        .sorted(Comparator.comparing(row -> row.path("id").asString()))
        .map(row -> row.path(field).asString(""))
        .toList();
  }
}
