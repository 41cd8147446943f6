package dev.docket.internal.store.erasure;

import static dev.docket.internal.store.erasure.Shop.NEIGHBOUR;
import static dev.docket.internal.store.erasure.Shop.NORTH;
import static dev.docket.internal.store.erasure.Shop.SUBJECT;
import static dev.docket.internal.store.erasure.Shop.customer;
import static dev.docket.internal.store.erasure.Shop.invoice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LookupErasureTest {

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
                  fields:
                    email: {type: string, unique: caseInsensitive, personal: true}
                    code: {type: string, unique: true}
                  actions:
                    create: {roles: [clerk]}
                    erase: {roles: [clerk]}
                    screen: {roles: [clerk], output: {listed: "found('s.customer', {'code': self.email})"}}
            invoice:
              facets:
                identity:
                  fields: {note: {type: string}}
                  actions:
                    create: {roles: [clerk]}
                    known:
                      roles: [clerk]
                      input: {email: {type: string}, memo: {type: string}}
                      rules: {known: {check: "found('s.customer', {'email': input.email}) && input.memo != 'no'"}}
                    any:
                      roles: [clerk]
                      input: {emails: {type: list, of: string}}
                      output: {any: "input.emails.exists(e, found('s.customer', {'email': e.trim()}))"}
                    copy:
                      roles: [clerk]
                      input: {code: {type: string}}
                      emit: {copied: {to: "lookup('s.customer', {'code': input.code}).email"}}
                    coded:
                      roles: [clerk]
                      input: {code: {type: string}}
                      output: {known: "found('s.customer', {'code': input.code})"}
      """;

  @ParameterizedTest
  @EnumSource
  void neitherAKeyThatFoundTheSubjectNorItsDigestRemains(
      DatabaseVendor vendor, @TempDir Path folder) {
    try (var shop = new Shop(TestDatabases.reopenable(vendor, folder)).deploy(PROGRAM)) {
      shop.commit(NORTH, invoice("create", "i"));
      use(shop, "a", SUBJECT);
      use(shop, "b", NEIGHBOUR);
      String digest = CanonicalJson.digest(Json.array().add(SUBJECT + "@x.test"));
      assertThat(shop.tablesWith(digest)).contains("log");
      int neighbours = shop.tables().get("log").split(NEIGHBOUR, -1).length;

      shop.commit(NORTH, customer("erase", "a"));

      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      assertThat(shop.tablesWith(digest)).isEmpty();
      assertThat(shop.tables().get("log")).contains("memo of a");
      assertThat(shop.tables().get("log").split(NEIGHBOUR, -1)).hasSize(neighbours);
      assertThat(
              shop.send(NORTH, invoice("known", "i", "email", SUBJECT + "@x.test", "memo", ""))
                  .error())
          .isNotNull();
      ReplayReport replay = shop.docket.call(ReplayRecords.all(NORTH));
      assertThat(replay.diverged()).isEmpty();
      assertThat(replay.erased()).as("all but the lookup by code").isEqualTo(7);
      shop.assertVerifies();
    }
  }

  @ParameterizedTest
  @EnumSource
  void whatWasChosenOrOrderedByAnErasedValueFollowsIt(DatabaseVendor vendor, @TempDir Path folder) {
    String program =
        """
        blueprint: shop
        roles: [clerk]
        modules:
          s:
            entities:
              customer:
                facets:
                  identity:
                    fields:
                      local: {type: collection, of: invoice, by: customer, where: item.address != 'abroad', sort: address}
                      since: {type: date, min: local.movedIn}
                    actions:
                      create: {roles: [clerk]}
                      erase: {roles: [clerk]}
                      first: {roles: [clerk], output: {address: "size(self.local) > 0 ? self.local[0].address : ''"}}
                projections:
                  list: {roles: [clerk], fields: [since], history: true}
              invoice:
                facets:
                  identity:
                    fields:
                      customer: {type: ref, to: customer}
                      address: {type: string, personal: customer}
                      movedIn: {type: date, personal: customer}
                    actions: {create: {roles: [clerk]}}
        """;
    try (var shop = new Shop(TestDatabases.reopenable(vendor, folder)).deploy(program)) {
      shop.commit(NORTH, customer("create", "a"));
      shop.commit(
          NORTH,
          invoice("create", "i", "customer", "a", "address", SUBJECT, "movedIn", "1987-06-05"));
      long before = shop.commit(NORTH, customer("first", "a")).position();
      assertThat(shop.column("s.customer", "since", before)).containsExactly("1987-06-05");

      shop.commit(NORTH, customer("erase", "a"));

      assertThat(shop.column("s.customer", "since", null)).containsOnlyNulls();
      assertThat(shop.column("s.customer", "since", before)).containsOnlyNulls();
      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      assertThat(shop.tablesWith("1987-06-05")).isEmpty();
      assertThat(
              shop.commit(NORTH, customer("first", "a")).results().get(0).output().text("address"))
          .isEmpty();
      assertThat(shop.docket.call(ReplayRecords.all(NORTH)).diverged()).isEmpty();
      shop.assertVerifies();
    }
  }

  private static void use(Shop shop, String id, String mark) {
    String email = mark + "@x.test";
    shop.commit(NORTH, customer("create", id, "email", email, "code", id));
    shop.commit(NORTH, customer("screen", id));
    shop.commit(
        NORTH,
        invoice("known", "i", "email", email.toUpperCase(Locale.ROOT), "memo", "memo of " + id));
    shop.send(NORTH, invoice("known", "i", "email", email, "memo", "no"));
    shop.commit(NORTH, invoice("any", "i", "emails", List.of(" " + email)));
    shop.commit(NORTH, invoice("copy", "i", "code", id));
    shop.commit(NORTH, invoice("coded", "i", "code", id));
  }
}
