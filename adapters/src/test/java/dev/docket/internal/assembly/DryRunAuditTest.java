package dev.docket.internal.assembly;

import static dev.docket.internal.assembly.VaultFixture.AUDITOR;
import static dev.docket.internal.assembly.VaultFixture.GUEST;
import static dev.docket.internal.assembly.VaultFixture.KEEPER;
import static dev.docket.internal.assembly.VaultFixture.create;
import static dev.docket.internal.assembly.VaultFixture.take;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.DryRun;
import dev.docket.action.PlanActions;
import dev.docket.action.PreflightActions;
import dev.docket.action.RecordExplanation;
import dev.docket.action.Status;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.RecordSummary;
import dev.docket.audit.ReplayReport;
import dev.docket.discovery.ActionEntry;
import dev.docket.discovery.GetCapabilities;
import dev.docket.discovery.GetManifest;
import dev.docket.explanation.Plan;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DryRunAuditTest {
  private final VaultFixture vaults = new VaultFixture();

  @AfterEach
  void close() {
    vaults.close();
  }

  @Test
  void aPreflightRefusedOnAHiddenValueIsOnRecordWhenItIsAnswered() {
    assertThat(preflight(GUEST, take("v", 501)).ok()).isFalse();

    List<RecordSummary> found = vaults.search(RecordFilter.ANY.by("gus").on("m.vault", "v"));
    assertThat(found)
        .singleElement()
        .returns(Status.DENIED, RecordSummary::status)
        .returns(new DryRun("preflight", 1), RecordSummary::dryRun);
    RecordExplanation explained = vaults.explain(AUDITOR, found.get(0).recordId());
    assertThat(explained.summary()).startsWith("gus only asked (preflight)");
    assertThat(Json.tree(explained.checks().get(0).values()).get("self.amount").asLong())
        .isEqualTo(-1);
    assertThat(explained.replay()).isNull();
    assertThat(Json.text(vaults.explain(GUEST, explained.recordId()).checks()))
        .doesNotContain("-1");
    assertThat(vaults.replay(null))
        .returns(2L, ReplayReport::identical)
        .returns(1L, ReplayReport::skipped)
        .returns(true, ReplayReport::agrees);
  }

  @Test
  void nothingIsWrittenForAPassOrForValuesThatTheCallerCanRead() {
    long before = vaults.position();

    assertThat(preflight(GUEST, take("v", 500)).ok()).isTrue();
    assertThat(
            List.of(
                preflight(GUEST, take("own", 501)),
                preflight(GUEST, take("v", 0)),
                preflight(GUEST, take("none", 1)),
                preflight(GUEST, create(null, Map.of("amount", -1))),
                preflight(KEEPER, take("v", 501)),
                preflight(KEEPER, create("x", Map.of("code", "c"))),
                preflight(Actor.of("nobody", "t"), take("v", 501))))
        .noneMatch(Plan::ok);

    assertThat(vaults.position()).isEqualTo(before);
  }

  @Test
  void everyKindOfCheckCounts() {
    preflight(GUEST, create("x", Map.of("code", "c")));
    preflight(GUEST, create("v", Map.of()));
    preflight(GUEST, take("v", 1).withVersion(9));
    preflight(GUEST, ActionCommand.of("m.vault.identity.pay", "v", Map.of("n", 1)));
    // A create of the same id does not make the stored instance the caller's own.
    preflight(
        GUEST, ActionCommand.of("m.vault.identity.seal", "v", Map.of()), create("v", Map.of()));

    assertThat(vaults.search(RecordFilter.ANY.by("gus")))
        .extracting(RecordSummary::code)
        .containsExactlyInAnyOrder(
            "UNIQUE_VIOLATION",
            "UNIQUE_VIOLATION",
            "VERSION_CONFLICT",
            "ACCESS_DENIED",
            "RULE_FAILED");
  }

  @Test
  void aDeleteThatIsRefusedForAHiddenReferrerCounts() {
    vaults.execute(KEEPER, create("child", Map.of("parent", "own")));

    preflight(GUEST, ActionCommand.of("m.vault.delete", "own", Map.of()));

    assertThat(vaults.search(RecordFilter.ANY.by("gus")))
        .extracting(RecordSummary::code)
        .containsExactly("STILL_REFERENCED");
  }

  @Test
  void aPartialPlanIsRecordedAsARefusalThatChangedNothing() {
    ActionRequest request =
        ActionRequest.of(take("v", 1), take("v", 500))
            .withAtomicity(ActionRequest.Atomicity.COMMAND);
    vaults.docket.call(new PlanActions(GUEST, request));

    assertThat(vaults.search(RecordFilter.ANY.by("gus")))
        .singleElement()
        .returns(Status.DENIED, RecordSummary::status)
        .returns(2, RecordSummary::commandCount)
        .returns(new DryRun("plan", 1), RecordSummary::dryRun);
    assertThat(preflight(KEEPER, take("v", 500)).ok()).isTrue();
  }

  @Test
  void theRecordsGrowWithTheLogarithmOfTheRefusalsAndNameEachInstance() {
    vaults.execute(KEEPER, create("w", Map.of()));
    for (int n = 1; n <= 300; n++) {
      preflight(GUEST, take("v", 500 + n));
    }
    preflight(GUEST, take("w", 1));

    assertThat(vaults.search(RecordFilter.ANY.by("gus")))
        .extracting(record -> record.dryRun().refusals())
        .containsExactly(301L, 256L, 128L, 64L, 32L, 16L, 8L, 4L, 2L, 1L);
    assertThat(vaults.search(RecordFilter.ANY.by("gus").on("m.vault", "w"))).hasSize(1);
  }

  @Test
  void capabilitiesRecordAVerdictOnAHiddenValue() {
    assertThat(capability(GUEST, "own", "seal").available()).isFalse();
    assertThat(capability(KEEPER, "v", "seal").available()).isFalse();
    assertThat(vaults.search(RecordFilter.ANY.withStatus(Status.DENIED))).isEmpty();

    assertThat(capability(GUEST, "v", "seal").available()).isFalse();
    assertThat(vaults.search(RecordFilter.ANY.withStatus(Status.DENIED)))
        .extracting(RecordSummary::dryRun)
        .containsExactly(new DryRun("capabilities", 1));
  }

  @Test
  void capabilitiesSayNothingOfAnInstanceThatTheCallerMayNotBeAllowedToTouch() {
    assertThat(capability(GUEST, "v", "pay").error()).isNull();
    assertThat(capability(GUEST, "own", "pay").error().code()).isEqualTo("RULE_FAILED");
  }

  @Test
  void theManifestListsAnActionsChecksOnlyForThoseWhoMayTakeIt() {
    assertThat(Json.text(vaults.docket.call(new GetManifest(GUEST))))
        .contains("m.vault.identity.seal.empty")
        .doesNotContain("m.vault.identity.audit.odd");
  }

  private Plan preflight(Actor actor, ActionCommand... commands) {
    return vaults.docket.call(new PreflightActions(actor, ActionRequest.of(commands)));
  }

  private ActionEntry capability(Actor actor, String id, String name) {
    return vaults.docket.call(new GetCapabilities(actor, "m.vault", id)).actions().stream()
        .filter(action -> action.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
