package dev.docket.internal.assembly;

import static dev.docket.internal.assembly.VaultFixture.AUDITOR;
import static dev.docket.internal.assembly.VaultFixture.GUEST;
import static dev.docket.internal.assembly.VaultFixture.KEEPER;
import static dev.docket.internal.assembly.VaultFixture.create;
import static dev.docket.internal.assembly.VaultFixture.take;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.RecordExplanation;
import dev.docket.action.Status;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.ReplayReport;
import dev.docket.explanation.Explanation;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LargeRefusalsTest {
  private static final String LARGE = "x".repeat(900_000);
  private static final Actor NOBODY = Actor.of("nobody", "t");

  private final VaultFixture vaults = new VaultFixture();

  @AfterEach
  void close() {
    vaults.close();
  }

  @Test
  void noPartOfARefusedRequestMakesItsRecordLarge() {
    vaults.execute(KEEPER, create("big", Map.of("notes", LARGE)));
    ActionCommand withEvidence = take("v", 1);
    for (int name = 0; name < 32; name++) {
      withEvidence = withEvidence.withEvidence("e".repeat(250) + name, "text/plain", new byte[1]);
    }
    ActionCommand offering = withEvidence;
    Map<String, String> unknownMembers =
        IntStream.range(0, 2_000)
            .boxed()
            .collect(Collectors.toMap(n -> n + "k".repeat(200), n -> "v"));
    Map<Actor, List<ActionRequest>> refused =
        Map.of(
            NOBODY,
            List.of(ActionRequest.of(create("n", Map.of("notes", LARGE)))),
            new Actor("attrs", "t", List.of(LARGE), Map.of("a", LARGE)),
            List.of(ActionRequest.of(take("v", 1))),
            GUEST,
            List.of(
                ActionRequest.of(create("n", Map.of("notes", LARGE, "amount", -1))),
                ActionRequest.of(create("n", unknownMembers)),
                ActionRequest.of(take("big", 1)),
                many(n -> offering),
                many(n -> ActionCommand.of("u".repeat(500), "i".repeat(128), Map.of()))));

    refused.forEach(
        (actor, requests) ->
            requests.forEach(
                request -> {
                  long before = vaults.position();
                  ActionRecord record = vaults.docket.call(new ExecuteActions(actor, request));

                  assertThat(record.status()).isEqualTo(Status.DENIED);
                  assertThat(vaults.bytesSince(before)).isLessThan(8_000);
                  RecordExplanation explained = vaults.explain(actor, record.recordId());
                  assertThat(explained.summary()).contains(record.error().message());
                  assertThat(explained.checks()).singleElement().matches(check -> !check.passed());
                }));

    assertThat(vaults.replay(null))
        .returns(3L, ReplayReport::replayed)
        .returns(7L, ReplayReport::skipped)
        .returns(true, ReplayReport::agrees);
  }

  @Test
  void anAuditorFindsAnAbridgedRefusalAndSeesItsValues() {
    vaults.execute(KEEPER, create("big", Map.of("notes", LARGE, "amount", 4)));
    String id = vaults.execute(GUEST, take("own", 1), take("big", 5)).recordId();

    assertThat(vaults.search(RecordFilter.ANY.by("gus").on("m.vault", "big")))
        .singleElement()
        .matches(record -> record.recordId().equals(id) && record.commandCount() == 2);
    RecordExplanation audited = vaults.explain(AUDITOR, id);
    assertThat(Json.tree(audited.checks().get(0).values()).get("self.amount").asLong())
        .isEqualTo(-1);
    assertThat(audited.replay()).isNull();
    assertThat(audited.commands())
        .singleElement()
        .returns(1, RecordExplanation.Command::index)
        .returns("big", RecordExplanation.Command::id)
        .returns(true, RecordExplanation.Command::abridged);
    assertThat(Json.tree(vaults.explain(GUEST, id).checks().get(0).values())).isEmpty();
    assertThat(vaults.replay(List.of(id)).skipped()).isEqualTo(1);
  }

  @Test
  void aTimeOutIsAbridgedToo() {
    long before = vaults.position();
    ActionRequest request =
        many(n -> create("n" + n, Map.of("notes", "x".repeat(2_000))))
            .withBudget(new ActionRequest.Budget(1L, null));

    ActionRecord record = vaults.docket.call(new ExecuteActions(GUEST, request));

    assertThat(record.status()).isEqualTo(Status.FAILED);
    assertThat(vaults.bytesSince(before)).isLessThan(8_000);
  }

  @Test
  void aPartialRecordKeepsWhatItCommittedAndCanBeResumed() {
    vaults.execute(KEEPER, create("big", Map.of("notes", LARGE)));
    ActionRequest request =
        ActionRequest.of(take("v", 1), take("big", 1), create("n", Map.of("notes", LARGE)))
            .withAtomicity(ActionRequest.Atomicity.COMMAND)
            .withKey("k");
    long before = vaults.position();

    String id = vaults.docket.call(new ExecuteActions(KEEPER, request)).recordId();
    ActionRecord again = vaults.docket.call(new ExecuteActions(KEEPER, request.resuming()));

    assertThat(again.status()).isEqualTo(Status.PARTIAL);
    assertThat(vaults.bytesSince(before)).isLessThan(8_000);
    RecordExplanation explained = vaults.explain(AUDITOR, id);
    assertThat(explained.replay()).isEqualTo("identical");
    assertThat(explained.changes()).extracting(Explanation.Change::id).containsExactly("v");
    assertThat(explained.checks()).filteredOn(check -> !check.passed()).hasSize(2);
    assertThat(vaults.replay(List.of(id)).identical()).isEqualTo(1);
    assertThat(vaults.replay(null).agrees()).isTrue();
  }

  @Test
  void anOrdinaryRefusalIsKeptWholeAndReplays() {
    String id = vaults.execute(GUEST, take("v", 501)).recordId();

    assertThat(vaults.explain(AUDITOR, id).replay()).isEqualTo("identical");
  }

  private static ActionRequest many(IntFunction<ActionCommand> command) {
    return ActionRequest.of(IntStream.range(0, 1_000).mapToObj(command).toList());
  }
}
