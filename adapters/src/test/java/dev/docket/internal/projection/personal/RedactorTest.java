package dev.docket.internal.projection.personal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.RecordExplanation;
import dev.docket.action.Status;
import dev.docket.audit.GetCausalChain;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.audit.GetSubject;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.explanation.Explanation;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.execution.ActionRequestReader;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.jdbc.Location;
import dev.docket.port.Delivery;
import dev.docket.port.EffectAdapter;
import dev.docket.port.Outcome;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import dev.docket.value.AnyValue;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What an erasure takes out of the log, and what it leaves. Ann's values all contain "ann~". */
class RedactorTest {
  private static final Actor CLERK = Actor.of("cleo", "t", "clerk");
  private static final Actor AUDITOR = Actor.of("aud", "t", Roles.AUDITOR);

  private final SettableClock clock = new SettableClock(Instant.parse("2030-01-01T00:00:00Z"));
  private final String program;

  @AutoClose private final DocketAssembly docket;

  RedactorTest() throws IOException {
    program = new String(getClass().getResourceAsStream("guests.yaml").readAllBytes(), UTF_8);
    EffectAdapter courier =
        new EffectAdapter() {
          @Override
          public String name() {
            return "courier@1";
          }

          @Override
          public Outcome deliver(Delivery delivery) {
            String to = delivery.text("to").orElseThrow();
            return delivery.attempt() == 1
                ? Outcome.passing("BUSY", "Nobody at " + to)
                : new Outcome.Delivered(Json.object().put("echo", to));
          }
        };
    docket =
        DocketAssembly.start(DocketSettings.of(Location.memory()).withClock(clock).with(courier));
    deploy(program);
  }

  @Test
  void aRequestThatCreatesTwoKeepsTheOthersValuesUntilTheyAreErasedToo() {
    String request =
        """
        {'idempotencyKey': 'k', 'commands': [
          {'action': 'm.guest.create', 'id': 'a', 'payload': {'name': 'ann~', 'mail': 'ann~@x', 'town': 'Ayr'}},
          {'action': 'm.guest.create', 'id': 'b', 'payload': {'name': 'bob~', 'town': 'Bath'}}]}""";
    String record = execute(request).recordId();

    erase("a");

    assertThat(log()).doesNotContain("ann~", CanonicalJson.digest(Json.array().add("ann~@x")));
    ActionRecord again = execute(request);
    assertThat(again.recordId()).isEqualTo(record);
    assertThat(again.results())
        .extracting(result -> result.output().toString())
        .containsExactly(
            "{\"name\":null,\"town\":\"Ayr\"}", "{\"name\":\"bob~\",\"town\":\"Bath\"}");
    assertThat(again.events())
        .extracting(event -> Json.tree(event.payload()).path("name").asString(""))
        .containsExactly("", "bob~!");
    assertThatThrownBy(() -> execute(request.replace("Bath", "Bude")))
        .hasMessageContaining("another request");

    erase("b");

    assertThat(log()).doesNotContain("bob~").contains("Ayr", "Bath");
  }

  @Test
  void anUnmarkedInputIsErasedWhereItFeedsAPersonalField() {
    send("m.desk.create", "d", "{}");
    send(
        "m.desk.identity.admit",
        "d",
        "{'party': [{'who': 'bob~', 'from': 'Ayr'}, {'who': 'ann~', 'from': 'Ayr'}]}");
    String ann =
        rows("guest").stream()
            .filter(row -> row.contains("ann~"))
            .findFirst()
            .orElseThrow()
            .split(" ")[0];
    send("m.guest.identity.rename", ann, "{'to': 'ann~2', 'why': 'married'}");

    erase(ann);

    assertThat(log())
        .doesNotContain("ann~")
        .contains("{\"who\":\"bob~\",\"from\":\"Ayr\"},{\"who\":null,\"from\":\"Ayr\"}", "married");
  }

  @Test
  void refusedAndMalformedRequestsLoseThemToo() {
    send("m.guest.create", "a", "{'name': 'ann~', 'mail': 'ann~@x'}");
    send("m.bill.create", "i", "{'guest': 'a'}");
    Stream.of(
            send("m.guest.update", "a", "{'name': {'first': 'ann~1'}, 'mial': 'ann~2'}"),
            send("m.guest.updat", "a", "{'name': 'ann~3'}"),
            send("m.bill.update", "i", "{'street': 'ann~4', 'amount': 'many'}"),
            send("m.bill.create", null, "{'guest': 'a', 'street': 'ann~5', 'amount': 'many'}"),
            send("m.guest.create", "z", "{'name': 'ann~6', 'mail': 'ANN~@x'}"),
            send("m.guest.create", null, "{'name': 'ann~', 'mail': 'ann~7', 'town': 1}"),
            send("m.guest.create", null, "{'name': 'bob~', 'town': 1}"))
        .forEach(record -> assertThat(record.status()).isEqualTo(Status.DENIED));

    erase("a");

    assertThat(log()).doesNotContainIgnoringCase("ann~").contains("bob~", "many");
  }

  @Test
  void aRefusedRequestUnderAnIdThatNeverExistedIsKnownByItsValues() {
    Stream.of(
            send("m.guest.create", "try", "{'name': 'ann~', 'mail': 'ann~typo', 'town': 1}"),
            send("m.guest.update", "aa", "{'name': 'ann~', 'mail': 'ann~lost'}"),
            send("m.guest.create", "b", "{'name': 'Lee', 'mail': 'bob~typo', 'town': 1}"),
            send("m.bill.create", "i", "{'guest': 'b', 'street': 'Mill Lane', 'amount': 'many'}"))
        .forEach(record -> assertThat(record.status()).isEqualTo(Status.DENIED));
    send("m.guest.create", "a", "{'name': 'Lee'}");
    send("m.guest.update", "a", "{'name': 'ann~'}");
    send("m.guest.create", "b", "{'name': 'bob~'}");
    send("m.bill.create", "j", "{'guest': 'a', 'street': 'Mill Lane'}");

    erase("a");

    assertThat(log())
        .doesNotContain("ann~")
        .contains("bob~typo")
        .containsOnlyOnce("Lee")
        .containsOnlyOnce("Mill Lane");
  }

  @Test
  void aRequestRefusedBeforeItsCallIsKnownByTheIdsThatTheCallWouldRead() {
    send("m.desk.create", "d", "{}");
    send("m.guest.create", "a", "{'name': 'ann~'}");
    send("m.guest.create", "b", "{'name': 'bob~'}");
    Stream.of(
            send("m.desk.identity.relabel", "d", "{'ids': ['a', 'b'], 'names': ['ann~new']}"),
            send("m.desk.identity.relabel", "d", "{'ids': ['b', 'c'], 'names': ['bob~new']}"))
        .forEach(record -> assertThat(record.status()).isEqualTo(Status.DENIED));

    erase("a");

    assertThat(log()).doesNotContain("ann~").contains("bob~new");
  }

  @Test
  void aRetiredFieldIsErasedWithThePersonalFieldsThatWereMigratedFromIt() {
    String guest = "shout: {";
    String bill = "amount: {";
    String indent = "\n              ";
    String old =
        "full: {type: string}, fax: {type: string}, tier: {type: string}, "
            .replace("}, ", "}" + indent);
    deploy(program.replace(guest, old + guest));
    send(
        "m.guest.create",
        "a",
        "{'name': 'ann~', 'full': 'ann~1 ann~2', 'fax': 'ann~fax', 'tier': 'gold', 'town': 'Ayr'}");
    send(
        "m.guest.create",
        "b",
        "{'name': 'bob~', 'full': 'bob~1 bob~2', 'fax': 'bob~fax', 'tier': 'tin'}");
    send("m.bill.create", "i", "{'guest': 'a'}");
    String migrated =
        program
            .replace(
                guest,
                "first: {type: string, personal: true, migrate: \"old.full.split(' ')[0] + old.town + reveal(old.tier)\"}"
                    + indent
                    + guest)
            .replace(
                bill,
                "fax: {type: string, personal: guest, migrate: old.guest.fax}" + indent + bill);
    deploy(migrated.replace(guest, old + guest));
    send("m.guest.update", "a", "{'full': 'ann~3'}");
    deploy(migrated.replace(guest, old.replace("type: string", "retired: true") + guest));

    erase("a");

    assertThat(log()).doesNotContain("ann~").contains("bob~1 bob~2", "bob~fax", "\"gold\"");
    assertThat(rows("guest")).contains("a null null null Ayr 5");
    assertReplays();
  }

  @Test
  void effectsLoseWhatTheySentHeardAndReturned() {
    send("m.desk.create", "d", "{}");
    send("m.guest.create", "a", "{'name': 'ann~', 'town': 'Ayr'}");
    send("m.guest.create", "b", "{'name': 'bob~'}");
    send("m.guest.identity.greet", "a", "{'note': 'ann~note'}");
    send("m.guest.update", "b", "{'town': 'Bath'}");
    send("m.guest.identity.greet", "b", "{'note': 'bob~note'}");
    IntStream.range(0, 3).forEach(round -> pass(Duration.ofMinutes(1)));
    assertThat(log()).contains("ann~ann~", "Nobody at ann~");

    erase("a");

    assertThat(log())
        .doesNotContain("ann~")
        .contains("bob~bob~", "Nobody at bob~", "{\"note\":null,\"to\":null,\"town\":\"Ayr\"}");
  }

  @Test
  void evidenceGoesUnlessItIsKept() {
    send("m.guest.create", "a", "{'name': 'ann~'}");
    docket.call(
        new ExecuteActions(
            CLERK,
            ActionRequest.of(
                ActionCommand.of("m.guest.identity.rename", "a", Map.of("to", "ann~2"))
                    .withEvidence("passport", "text/plain", new byte[] {1})
                    .withEvidence("fee", "text/plain", new byte[] {2}))));

    erase("a");

    assertThat(log())
        .doesNotContain(Sha256.hex(new byte[] {1}))
        .contains(Sha256.hex(new byte[] {2}));
  }

  @ParameterizedTest
  @CsvSource({"a, ann~, 'i b shared~ 5'", "b, bob~, 'i b null 5'"})
  void aValueBelongsToTheSubjectOfItsTime(String erased, String gone, String bill) {
    send("m.guest.create", "a", "{'name': 'ann~'}");
    send("m.guest.create", "b", "{'name': 'bob~'}");
    send("m.bill.create", "i", "{'guest': 'a', 'street': 'ann~street'}");
    send("m.bill.update", "i", "{'street': 'shared~'}");
    send("m.bill.update", "i", "{'guest': 'b'}");

    erase(erased);

    assertThat(log()).doesNotContain(gone).contains("shared~");
    assertThat(rows("bill")).containsExactly(bill);
    assertReplays();

    erase(erased.equals("a") ? "b" : "a");

    assertThat(log()).doesNotContain("~");
    assertReplays();
  }

  @Test
  void valuesWithoutARefBelongToTheNearestSubject() {
    send("m.guest.create", "a", "{'name': 'ann~'}");
    send("m.bill.create", "i", "{'street': 'ann~before'}");
    send("m.bill.update", "i", "{'guest': 'a', 'street': 'ann~during'}");
    send("m.bill.update", "i", "{'guest': null}");
    send("m.bill.update", "i", "{'street': 'ann~after'}");
    send("m.bill.create", "j", "{'street': 'nobody~'}");

    erase("a");

    assertThat(log()).doesNotContain("ann~");
    assertThat(rows("bill")).containsExactly("i null null 5", "j null nobody~ 5");
  }

  @Test
  void todaysMarksReachThroughRenamesAndRetirement() {
    String unmarked = program.replaceAll(", personal: \\w+", "");
    deploy(unmarked.replace("shout: {", "fax: {type: string}\n              shout: {"));
    send(
        "m.guest.create",
        "a",
        "{'name': 'ann~', 'mail': 'ann~@x', 'fax': 'ann~fax', 'town': 'Ayr'}");
    send("m.bill.create", "i", "{'guest': 'a', 'street': 'ann~street'}");
    deploy(
        program
            .replace("shout: {", "fax: {retired: true, personal: true}\n              shout: {")
            .replace("street: {", "road: {renamedFrom: street, ")
            .replace("street,", "road,")
            .replace("renamedFrom: road", "renamedFrom: street")
            .replace(
                "amount: {",
                "door: {type: string, default: front, personal: guest}\n              amount: {")
            .replace("road, amount", "road, door, amount"));

    erase("a");

    assertThat(log()).doesNotContain("ann~").contains("Ayr");
    assertThat(rows("bill")).containsExactly("i a null null 5");
    assertReplays();
  }

  @Test
  void redactedRecordsAreStillExplainedAndCountedApart() {
    send("m.desk.create", "d", "{}");
    String created = send("m.guest.create", "a", "{'name': 'ann~', 'town': 'Ayr'}").recordId();
    send("m.bill.create", "i", "{'guest': 'a', 'street': 'ann~street'}");
    String asked = send("m.desk.identity.ask", "d", "{'about': 'i'}").recordId();
    send("m.guest.identity.leave", "a", "{}");

    pass(Duration.ofDays(30));
    assertThat(log()).doesNotContain("ann~");
    send("m.bill.update", "i", "{'amount': 7}");

    assertThat(rows("guest")).containsExactly("a null null null Ayr 7");
    assertThat(log()).contains("{\"initial\":4,\"name\":null}");
    RecordExplanation explained = docket.call(new ExplainRecord(AUDITOR, created));
    assertThat(explained.replay()).isEqualTo("erased");
    assertThat(explained.changes()).extracting(Explanation.Change::field).containsExactly("town");
    assertThat(docket.call(new GetCausalChain(AUDITOR, created)).links().get(0).steps()).hasSize(1);
    assertThat(docket.call(new GetInstanceHistory(AUDITOR, "m.guest", "a", null, 9)).versions())
        .extracting(GetInstanceHistory.Version::kind)
        .containsExactly("erased", "created");
    assertThat(docket.call(new ReplayRecords(AUDITOR, List.of(asked), null)).erased()).isEqualTo(1);
    for (JsonNode proposal : Arrays.asList(null, Json.tree(program))) {
      assertThat(docket.call(new ReplayRecords(AUDITOR, null, AnyValue.ofNullable(proposal))))
          .extracting(
              ReplayReport::replayed,
              ReplayReport::identical,
              ReplayReport::erased,
              ReplayReport::divergedCount)
          .containsExactly(7L, 3L, 4L, 0L);
    }
  }

  @Test
  void aRedactedRecordIsNotResumed() {
    String request =
        """
        {'idempotencyKey': 'k', 'atomicity': 'command', 'resume': true, 'commands': [
          {'action': 'm.guest.create', 'payload': {'name': 'ann~'}},
          {'action': 'm.bill.update', 'id': 'none'}]}""";
    execute(request);
    String ann = execute(request).results().get(0).id();

    erase(ann);

    assertThatThrownBy(() -> execute(request)).hasMessageContaining("cannot be resumed");
    assertThat(log()).doesNotContain("ann~");
  }

  @Test
  void theReportListsWhatAnErasureWouldRemove() {
    String created = send("m.guest.create", "a", "{'name': 'ann~', 'town': 'Ayr'}").recordId();
    send("m.bill.create", "i", "{'guest': 'a', 'street': 'ann~old'}");
    send("m.bill.update", "i", "{'street': 'ann~new'}");

    GetSubject.Report first = report(AUDITOR, null);

    assertThat(first.instances())
        .extracting(holder -> holder.id() + Json.tree(holder.values()))
        .containsExactly("a{\"name\":\"ann~\",\"shout\":\"ann~!\"}", "i{\"street\":\"ann~new\"}");
    assertThat(first.records())
        .hasSize(2)
        .first()
        .extracting(GetSubject.Mention::recordId)
        .isEqualTo(created);
    assertThat(report(AUDITOR, first.next()).records())
        .singleElement()
        .extracting(GetSubject.Mention::values, LIST)
        .contains(
            new GetSubject.Value("m.bill/i/street", AnyValue.of("ann~old")),
            new GetSubject.Value("input/street", AnyValue.of("ann~new")));
    assertThatThrownBy(() -> report(CLERK, null)).hasMessageContaining(Roles.AUDITOR);
    assertThatThrownBy(() -> report(Actor.of("aud", "other", Roles.AUDITOR), null))
        .hasMessageContaining("never been");

    erase("a");

    assertThat(report(AUDITOR, null))
        .isEqualTo(
            new GetSubject.Report(
                "m.guest", "a", false, clock.instant(), List.of(), List.of(), null));
  }

  private GetSubject.Report report(Actor actor, String after) {
    return docket.call(new GetSubject(actor, "m.guest", "a", after, 2));
  }

  private void assertReplays() {
    assertThat(docket.call(ReplayRecords.all(AUDITOR)).diverged()).isEmpty();
  }

  private void deploy(String text) {
    docket.deployFile(ProgramSource.ofText("guests.yaml", text));
  }

  private void pass(Duration time) {
    clock.set(clock.instant().plus(time));
    docket.deliverDue();
  }

  private void erase(String guest) {
    assertThat(send("m.guest.erase", guest, "{}").error()).isNull();
  }

  private ActionRecord send(String action, String id, String payload) {
    return execute(
        "{'commands': [{'action': '%s', 'id': %s, 'payload': %s}]}"
            .formatted(action, id == null ? null : "'" + id + "'", payload));
  }

  private ActionRecord execute(String request) {
    return docket.call(
        new ExecuteActions(
            CLERK, ActionRequestReader.read(Json.parse(request.replace('\'', '"')))));
  }

  private List<String> rows(String entity) {
    return Json.trees(
            docket.call(new RunQuery(CLERK, QueryRequest.of("m." + entity, "list"))).rows())
        .stream()
        .map(
            row ->
                row.deepCopy()
                    .without("version")
                    .valueStream()
                    .map(value -> value.isNull() ? "null" : value.asString())
                    .collect(Collectors.joining(" ")))
        .sorted()
        .toList();
  }

  /** The payloads of the tenant's events. */
  private String log() {
    var text = new StringBuilder();
    return docket
        .engine()
        .store()
        .read(
            snapshot -> {
              snapshot
                  .log()
                  .forEach(
                      0,
                      snapshot.position(),
                      Set.of(),
                      entry ->
                          text.append(
                              entry.tenant().isEmpty() ? "" : new String(entry.payload(), UTF_8)));
              return text.toString();
            });
  }
}
