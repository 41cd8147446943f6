package dev.docket.internal.store.erasure;

import static dev.docket.internal.store.erasure.Shop.NEIGHBOUR;
import static dev.docket.internal.store.erasure.Shop.NORTH;
import static dev.docket.internal.store.erasure.Shop.SUBJECT;
import static dev.docket.internal.store.erasure.Shop.customer;
import static dev.docket.internal.store.erasure.Shop.invoice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Values that a deployment wrote, retired or brought back. */
class MigratedValuesErasureTest {
  private static final String PROGRAM =
      """
      blueprint: shop
      roles: [clerk]
      modules:
        s:
          entities:
            customer:
              facets:
                identity:
                  fields: {%s}
                  actions: {create: {roles: [clerk]}, update: {roles: [clerk]}, erase: {roles: [clerk]}}
              projections:
                list: {roles: [clerk], fields: [%s], history: true}
            invoice:
              facets:
                identity:
                  fields:
                    customer: {type: ref, to: customer, required: true}
                    status: {type: enum, choices: [draft, issued], default: draft}
                    %s
                  lifecycle: status
                  actions: {create: {roles: [clerk]}, issue: {roles: [clerk], from: [draft], to: issued}}
              projections:
                list: {roles: [clerk], fields: [%s], history: true}
      """;
  private static final String NAME = "name: {type: string, required: true, personal: true}";
  private static final String FIRST = PROGRAM.formatted(NAME, "name", "", "status");
  private static final String SPLIT =
      PROGRAM.formatted(
          "name: {retired: true}, last: {type: string, personal: true, migrate: \"old.name.split(' ')[1]\"}",
          "last",
          "to: {type: string, personal: customer, migrate: old.customer.name}",
          "to");

  private static Shop filled(Location location, String program) {
    var shop = new Shop(location).deploy(program);
    shop.commit(
        NORTH,
        customer("create", "a", "name", "Ann " + SUBJECT),
        customer("create", "b", "name", "Bo " + NEIGHBOUR),
        invoice("create", "i", "customer", "a"),
        invoice("create", "j", "customer", "b"));
    return shop;
  }

  private static void erase(Shop shop) {
    shop.commit(NORTH, customer("erase", "a"));
    assertThat(shop.tablesWith(SUBJECT)).isEmpty();
    shop.assertVerifies();
  }

  @ParameterizedTest
  @EnumSource
  void migratedValuesGoAndARollbackBringsNoneBack(DatabaseVendor vendor) {
    try (var shop = filled(TestDatabases.create(vendor), FIRST).deploy(SPLIT)) {
      long migrated = shop.position();
      assertThat(shop.column("s.invoice", "to", migrated))
          .containsExactly("Ann quokka", "Bo wombat");

      erase(shop);

      assertThat(shop.column("s.customer", "last", null)).containsExactly(null, NEIGHBOUR);
      assertThat(shop.column("s.invoice", "to", migrated)).containsExactly(null, "Bo wombat");
      shop.deploy(FIRST);
      assertThat(shop.column("s.customer", "name", null)).containsExactly(null, "Bo wombat");
      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      shop.assertVerifies();
    }
  }

  @Test
  void theValuesOfAMigrationThatWasRolledBackGo() {
    try (var shop = filled(Location.memory(), FIRST).deploy(SPLIT).deploy(FIRST)) {
      erase(shop);
      shop.deploy(SPLIT);
      assertThat(shop.column("s.invoice", "to", null)).containsExactly(null, "Bo wombat");
    }
  }

  @Test
  void frozenValuesGo() {
    String copied = "to: {type: string, personal: customer, default: x}\n              ";
    String label = "label: {type: string, derive: \"'To ' + self.to\"%s}";
    try (var shop =
        filled(
            Location.memory(),
            PROGRAM.formatted(NAME, "name", copied + label.formatted(""), "label"))) {
      shop.commit(
          NORTH,
          invoice("create", "k", "customer", "a", "to", SUBJECT),
          invoice("create", "l", "customer", "b", "to", NEIGHBOUR),
          invoice("issue", "k"),
          invoice("issue", "l"));
      shop.deploy(
          PROGRAM.formatted(
              NAME, "name", copied + label.formatted(", freezeOn: [issued]"), "label"));
      shop.commit(
          NORTH, invoice("create", "m", "customer", "a", "to", SUBJECT), invoice("issue", "m"));
      long frozen = shop.position();
      assertThat(shop.column("s.invoice", "label", frozen)).contains("To quokka");

      erase(shop);

      assertThat(shop.column("s.invoice", "label", frozen))
          .containsExactly(null, "To x", null, "To wombat", null);
    }
  }
}
