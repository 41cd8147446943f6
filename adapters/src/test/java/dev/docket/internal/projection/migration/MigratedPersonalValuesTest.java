package dev.docket.internal.projection.migration;

import static dev.docket.internal.projection.migration.Billing.CLIENT;
import static dev.docket.internal.projection.migration.Billing.INVOICE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An erasure reaches what a migration made of a subject's values, whichever comes first. */
class MigratedPersonalValuesTest {
  private static final String TEXT =
      """
      blueprint: billing
      roles: [clerk]
      modules:
        b:
          entities:
            client:
              facets:
                identity:
                  fields: {%s}
                  actions: {create: {roles: [clerk]}, erase: {roles: [clerk]}}
              projections:
                list: {roles: [clerk], history: true, fields: [%s]}
            invoice:
              facets:
                identity:
                  fields: {client: {type: ref, to: client}, %s}
                  actions: {create: {roles: [clerk]}}
              projections:
                list: {roles: [clerk], history: true, fields: [%s]}
      """;
  private static final String WHOLE =
      TEXT.formatted(
          "name: {type: string, required: true, personal: true}",
          "name",
          "zip: {type: integer, personal: client}",
          "zip");
  private static final String SPLIT =
      TEXT.formatted(
          "name: {retired: true}, first: {type: string, required: true, personal: true, migrate: \"old.name.split(' ')[0]\"}",
          "first",
          "zip: {type: string, personal: client}, payer: {type: string, personal: client, migrate: old.client.name}",
          "zip, payer");

  enum Moment {
    BEFORE,
    AT_THE_SWITCH,
    AFTER_A_KILL,
    AFTER
  }

  @ParameterizedTest
  @CsvSource({"BEFORE,H2", "AT_THE_SWITCH,POSTGRESQL", "AFTER_A_KILL,H2", "AFTER,POSTGRESQL"})
  void nothingIsLeftAndARollbackBringsNothingBack(Moment moment, DatabaseVendor vendor) {
    try (var billing = new Billing(TestDatabases.create(vendor))) {
      billing.deploy(WHOLE);
      billing.commit(
          ActionCommand.of("b.client.create", "c", Map.of("name", "Quokka Quoll")),
          ActionCommand.of("b.client.create", "d", Map.of("name", "Wombat Wallaby")),
          ActionCommand.of("b.invoice.create", "i", Map.of("client", "c", "zip", 987654321098L)),
          ActionCommand.of("b.invoice.create", "j", Map.of("client", "d", "zip", 12)));
      ActionCommand erase = Billing.command("b.client.identity.erase", "c");
      List<CompletableFuture<ActionRecord>> waiting = new ArrayList<>();
      if (moment == Moment.AFTER_A_KILL) {
        billing.race(
            () -> {
              throw new IllegalStateException("killed");
            });
        assertThatThrownBy(() -> billing.deploy(SPLIT)).isNotNull();
      }
      if (moment == Moment.AT_THE_SWITCH) {
        billing.race(
            () -> {
              long position = billing.position();
              waiting.add(
                  billing.docket.submit(
                      new ExecuteActions(Billing.AUDITOR, ActionRequest.of(erase))));
              assertThat(
                      billing
                          .docket
                          .engine()
                          .store()
                          .tail()
                          .awaitPositionAfter(position, Duration.ofMinutes(1)))
                  .isTrue();
            });
      } else if (moment != Moment.AFTER) {
        billing.commit(erase);
        assertThat(payloads(billing)).doesNotContain("Quokka", "987654321098");
      }
      billing.deploy(SPLIT);
      waiting.forEach(answer -> assertThat(answer.join().error()).isNull());
      if (moment == Moment.AFTER) {
        billing.commit(erase);
      }
      billing.assertLasting(
          () -> {
            assertThat(billing.column(CLIENT, "first")).containsExactly("", "Wombat");
            assertThat(billing.column(INVOICE, "payer")).containsExactly("", "Wombat Wallaby");
            assertThat(billing.column(INVOICE, "zip")).containsExactly("", "12");
          });
      billing.deploy(WHOLE);
      assertThat(billing.column(CLIENT, "name")).containsExactly("", "Wombat Wallaby");
      assertThat(billing.column(INVOICE, "zip")).containsExactly("", "12");
      assertThat(payloads(billing)).contains("Wombat").doesNotContain("Quokka", "987654321098");
    }
  }

  private static String payloads(Billing billing) {
    return billing
        .docket
        .engine()
        .store()
        .read(at -> at.log().page(0, at.position(), Set.of()))
        .stream()
        .map(entry -> new String(entry.payload(), UTF_8))
        .collect(joining());
  }
}
