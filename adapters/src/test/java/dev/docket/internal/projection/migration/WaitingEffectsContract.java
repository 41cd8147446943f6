package dev.docket.internal.projection.migration;

import static dev.docket.internal.projection.migration.Billing.INVOICE;
import static dev.docket.internal.projection.migration.Billing.PROGRAM;
import static dev.docket.internal.projection.migration.Billing.command;
import static dev.docket.internal.projection.migration.Billing.conflicts;
import static dev.docket.internal.projection.migration.Billing.edited;
import static dev.docket.internal.projection.migration.Billing.invoice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.deployment.DataConflict;
import dev.docket.effect.CancelEffect;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a deployment does to a timer that adds 1 to a level, and to its return, which adds 10. */
abstract class WaitingEffectsContract {
  private static final String RENAMED = edited("chase", "remind");
  private static final ActionCommand ARM = command("b.invoice.dunning.arm", "i");

  private Billing billing;

  abstract DatabaseVendor vendor();

  @BeforeEach
  void open() {
    billing = new Billing(TestDatabases.create(vendor()));
    billing.deploy(PROGRAM);
    billing.commit(command("b.client.create", "c"), invoice("create", "i", "100"));
  }

  @AfterEach
  void close() {
    if (billing != null) {
      billing.close();
    }
  }

  @Test
  void aTimerAndItsReturnFollowTheirActionsThroughEveryRename() {
    arm();
    billing.deploy(RENAMED.replace("remind: {", "remind: {renamedFrom: chase, "));
    String swapped =
        edited(
            "action: chase", "action: XXX",
            "action: annotate", "action: remind",
            "XXX", "annotate",
            "annotate: {", "remind: {renamedFrom: annotate, ",
            "chase: {", "annotate: {renamedFrom: dunning.remind, ");
    billing.deploy(swapped);
    billing.deploy(swapped.replace("blueprint: billing", "blueprint: invoicing"));

    billing.pass(Duration.ofHours(1));
    billing.assertLasting(() -> assertThat(billing.column(INVOICE, "level")).containsExactly("11"));
  }

  @Test
  void whatWouldStrandOneIsRefusedUntilItIsCancelled() {
    String effect = arm();
    assertStranded(effect, "chase", "is gone", RENAMED);
    assertStranded(effect, "annotate", "is gone", edited("annotate", "remark"));
    assertStranded(effect, "chase", "by is not an input", edited("{by: ", "{step: "));
    assertStranded(
        effect,
        "chase",
        "at most 3",
        edited("{type: integer}}", "{type: integer, max: 3}}", "by: 5", "by: 3"));
    assertStranded(
        effect,
        "chase",
        "why is required",
        edited(
            "input: {by:",
            "input: {why: {type: integer, required: true}, by:",
            "by: 5",
            "by: 5, why: 1"));
    assertStranded(
        effect,
        "annotate",
        "text is no longer an input",
        edited("text: {type: string}", "text: {type: integer}", "string(result.recordId)", "1"));
    assertStranded(
        effect,
        "chase",
        "needs the role",
        edited(
            "chase: {roles: [\"docket:system\"]",
            "chase: {roles: [clerk]",
            "action: chase, id: self.id, payload: {by: 5}",
            "action: annotate, id: self.id"));

    billing.docket.call(new CancelEffect(Actor.of("op", "t", Roles.OPERATOR), effect));
    assertThat(billing.deploy(RENAMED).generation()).isEqualTo(2);
  }

  @Test
  void anActionThatTakesAnothersNameGetsNoneOfItsTimers() {
    String effect = arm();
    String displaced =
        edited(
            "chase: {",
            "nudge: {",
            "annotate: {",
            "chase: {renamedFrom: annotate, ",
            "action: chase",
            "action: nudge",
            "action: annotate",
            "action: chase");

    assertStranded(effect, "chase", "is gone", displaced);
  }

  @Test
  void aReturnThatIsDueIsCheckedWithItsResultAndCarriedOver() {
    String effect = arm();
    var changed = new CompletableFuture<Void>();
    var steps = new AtomicInteger();
    // The lease and the outcome come first. A write that is queued behind them waits for both.
    billing.before(
        command -> steps.incrementAndGet() == 3,
        () ->
            changed.completeAsync(
                () -> {
                  billing.commit(command("b.client.create", "d"));
                  assertStranded(
                      effect,
                      "annotate",
                      "at most 5",
                      edited("{text: {type: string", "{text: {type: string, maxLength: 5"));
                  billing.deploy(
                      edited(
                          "chase",
                          "remind",
                          "annotate",
                          "remark",
                          "remark: {",
                          "remark: {renamedFrom: annotate, "));
                  return null;
                },
                Runnable::run));

    billing.pass(Duration.ofHours(1));
    assertThat(changed).isCompleted();
    assertThat(billing.column(INVOICE, "level")).containsExactly("11");
  }

  @Test
  void aNarrowerInputThatStillFitsGoesLive() {
    arm();
    billing.deploy(edited("{type: integer}}", "{type: integer, max: 5, required: true}}"));

    billing.pass(Duration.ofHours(1));
    assertThat(billing.column(INVOICE, "level")).containsExactly("11");
  }

  @Test
  void aTimerThatRacesTheDeploymentIsNotStranded() {
    billing.race(this::arm);
    assertThat(conflicts(() -> billing.deploy(RENAMED)))
        .extracting(DataConflict::count)
        .containsExactly(1L);

    billing.pass(Duration.ofHours(1));
    assertThat(billing.column(INVOICE, "level")).containsExactly("11");
  }

  @Test
  void everyWaitingTimerIsCounted() {
    for (int i = 0; i < 6; i++) {
      billing.commit(Collections.nCopies(100, ARM).toArray(ActionCommand[]::new));
    }

    DataConflict conflict = conflicts(() -> billing.dryRun(RENAMED)).get(0);
    assertThat(conflict.count()).isEqualTo(600);
    assertThat(conflict.ids()).hasSize(10).doesNotHaveDuplicates();
  }

  @Test
  void aConditionFollowsAFieldThatBecomesStored() {
    arm();
    billing.deploy(edited("derive: self.net * config.rate", "default: 0"));

    billing.pass(Duration.ofHours(1));
    assertThat(billing.column(INVOICE, "level")).containsExactly("11");
  }

  private String arm() {
    return billing.commit(ARM).effects().get(0).effectId();
  }

  private void assertStranded(String effect, String action, String reason, String program) {
    List<DataConflict> conflicts = conflicts(() -> billing.deploy(program));
    assertThat(conflicts).hasSize(1);
    assertThat(conflicts.get(0).render())
        .startsWith("b.invoice.dunning." + action + ": ")
        .contains(reason)
        .endsWith("(1 effect: \"" + effect + "\")");
  }
}
