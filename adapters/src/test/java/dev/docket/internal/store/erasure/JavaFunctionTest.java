package dev.docket.internal.store.erasure;

import static dev.docket.internal.store.erasure.Shop.NEIGHBOUR;
import static dev.docket.internal.store.erasure.Shop.NORTH;
import static dev.docket.internal.store.erasure.Shop.SUBJECT;
import static dev.docket.internal.store.erasure.Shop.customer;
import static dev.docket.internal.store.erasure.Shop.invoice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.Status;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.decision.FunctionCall;
import dev.docket.discovery.GetCapabilities;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.port.FunctionAdapter;
import dev.docket.value.AnyValue;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JavaFunctionTest {
  private static final String PROGRAM =
      """
      blueprint: shop
      roles: [clerk]
      modules:
        s:
          functions:
            tidy: {params: {text: string}, returns: {type: string, maxLength: 40}, use: own@1}
            rate: {params: {of: {type: ref, to: customer}, day: date}, returns: {type: decimal, scale: 2}, use: own@1}
            shout: {params: {text: string}, returns: {type: string, maxLength: 40}, use: own@1}
            tidyAll: {params: {rows: {type: list, of: {fields: {name: {type: string}}}}}, returns: string, use: own@1}
          entities:
            customer:
              facets:
                identity:
                  fields:
                    name: {type: string, personal: true}
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk]}
                    erase: {roles: [clerk]}
                    tidy: {roles: [clerk], set: {name: tidy(self.name)}}
                    fetch: {roles: [clerk], set: {name: tidy('a')}, then: [{action: never}]}
                    both: {roles: [clerk], output: {names: "tidy('a') + ' ' + shout('a')"}}
                    never: {rules: {never: {check: false}}}
                    alias:
                      roles: [clerk]
                      input: {rows: {type: list, of: {fields: {name: {type: string, personal: true}}}}}
                      output: {all: tidyAll(input.rows)}
                    quote:
                      roles: [clerk]
                      rules: {known: {check: "rate(self, today) > 0"}}
                      output: {rate: "rate(self, today)"}
            invoice:
              facets:
                identity:
                  fields:
                    customer: {type: ref, to: customer}
                    notes: {type: string, maxLength: 300000}
                  actions:
                    create: {roles: [clerk], output: {title: tidy('Invoice')}}
                    annotate:
                      roles: [clerk]
                      input: {notes: {type: string, maxLength: 300000}}
                      rules: {named: {check: "tidy(self.customer.name).size() > 0"}, never: {check: false}}
      """;

  private final List<FunctionCall> calls = new CopyOnWriteArrayList<>();
  private volatile Function<FunctionCall, Object> answer = call -> new BigDecimal("1.255");

  private final FunctionAdapter own =
      new FunctionAdapter() {
        @Override
        public String binding() {
          return "own@1";
        }

        @Override
        public Object call(FunctionCall call) {
          calls.add(call);
          return answer.apply(call);
        }
      };

  @ParameterizedTest
  @EnumSource
  void itIsAskedOnceAndNeverByAReplay(DatabaseVendor vendor, @TempDir Path folder) {
    Location location = TestDatabases.reopenable(vendor, folder);
    String recordId;
    try (var shop = new Shop(location, own).deploy(PROGRAM)) {
      shop.commit(NORTH, customer("create", "a"));
      shop.docket.call(new GetCapabilities(NORTH, "s.customer", "a"));
      ActionRecord quoted = shop.commit(NORTH, customer("quote", "a"));
      recordId = quoted.recordId();

      assertThat(quoted.results().get(0).output().text("rate")).isEqualTo("1.26");
      assertThat(whatIf(shop, "> 0", "> 1").diverged()).isEmpty();
      assertThat(whatIf(shop, "> 0", "> 2").diverged())
          .singleElement()
          .extracting(each -> each.now().code())
          .isEqualTo("RULE_FAILED");
      assertThat(whatIf(shop, "today)", "today.addDays(1))").diverged())
          .singleElement()
          .extracting(each -> each.rule() + " " + each.now().status())
          .isEqualTo("s.rate unknown");
      assertThat(calls)
          .containsExactly(
              new FunctionCall(
                  "s.rate", "own@1", "north", Map.of("of", "a", "day", LocalDate.of(2040, 1, 1))));
    }
    try (var without = new Shop(location)) {
      assertThat(without.docket.call(ReplayRecords.all(NORTH)).identical()).isEqualTo(2);
      assertThat(Json.text(without.docket.call(new ExplainRecord(NORTH, recordId))))
          .contains("\"rate(self, today)\":\"1.26\"");
      assertThat(without.send(NORTH, customer("quote", "a")).error().message())
          .contains("own@1 is not installed");
    }
  }

  @Test
  void twoFunctionsThatAreDeclaredAlikeAreEachAsked() {
    try (var shop = new Shop(Location.memory(), own).deploy(PROGRAM)) {
      answer = FunctionCall::token;
      shop.commit(NORTH, customer("create", "a"));

      ActionRecord both = shop.commit(NORTH, customer("both", "a"));

      assertThat(both.results().get(0).output().text("names")).isEqualTo("s.tidy s.shout");
      assertThat(shop.docket.call(ReplayRecords.all(NORTH)).identical()).isEqualTo(2);
    }
  }

  @Test
  void aBadOrLateAnswerFailsTheRequest() {
    try (var shop = new Shop(Location.memory(), own).deploy(PROGRAM)) {
      shop.commit(NORTH, customer("create", "a"));

      assertFails(shop, call -> "high", "The answer of own@1 to s.rate() must be a decimal number");
      assertFails(shop, call -> null, "must not be null");
      assertFails(shop, call -> 1.5, "The function own@1 failed");
      assertFails(shop, call -> call.argument("day", String.class), "The function own@1 failed");
      assertFails(
          shop,
          call -> {
            while (!Thread.interrupted()) {
              LockSupport.park();
            }
            return 1;
          },
          "did not answer in time");
    }
  }

  @ParameterizedTest
  @EnumSource
  void anErasureLeavesNoAnswerAboutTheSubject(DatabaseVendor vendor) {
    try (var shop = new Shop(TestDatabases.create(vendor), own).deploy(PROGRAM)) {
      for (String name : List.of(SUBJECT, NEIGHBOUR)) {
        String id = name.substring(0, 1);
        answer = call -> "Dr " + name;
        shop.commit(NORTH, customer("create", id));
        assertThat(shop.send(NORTH, customer("fetch", id)).status()).isEqualTo(Status.DENIED);
        shop.commit(NORTH, customer("alias", id, "rows", List.of(Map.of("name", name))));
        shop.commit(NORTH, customer("update", id, "name", name), customer("tidy", id));
      }

      shop.commit(NORTH, customer("erase", SUBJECT.substring(0, 1)));

      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      assertThat(
              Pattern.compile("\"binding\":\"own@1\"").matcher(shop.tables().get("log")).results())
          .hasSize(3);
      ReplayReport replay = shop.docket.call(ReplayRecords.all(NORTH));
      assertThat(replay.diverged()).isEmpty();
      assertThat(replay.erased()).isGreaterThanOrEqualTo(3);
      shop.assertVerifies();
    }
  }

  @Test
  void aRefusalInOutlineKeepsOnlyTheAnswersOfItsCommittedCommands() {
    try (var shop = new Shop(Location.memory(), own).deploy(PROGRAM)) {
      answer = call -> call.argument("text", String.class) + "!";
      shop.commit(NORTH, customer("create", "a", "name", SUBJECT));
      shop.commit(NORTH, invoice("create", "i", "customer", "a"));
      ActionRequest request =
          ActionRequest.of(
                  invoice("create", "j"), invoice("annotate", "i", "notes", "x".repeat(300_000)))
              .withAtomicity(ActionRequest.Atomicity.COMMAND);
      ActionRecord partial = shop.docket.call(new ExecuteActions(NORTH, request));
      assertThat(partial.error().code()).isEqualTo("RULE_FAILED");

      shop.commit(NORTH, customer("erase", "a"));

      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      assertThat(
              shop.docket
                  .call(new ReplayRecords(NORTH, List.of(partial.recordId()), null))
                  .identical())
          .isOne();
    }
  }

  private void assertFails(Shop shop, Function<FunctionCall, Object> given, String message) {
    answer = given;
    ActionRecord record = shop.send(NORTH, customer("quote", "a"));
    assertThat(record.status()).isEqualTo(Status.FAILED);
    assertThat(record.error().code()).isEqualTo("ADAPTER_UNAVAILABLE");
    assertThat(record.error().message()).contains(message);
  }

  private static ReplayReport whatIf(Shop shop, String text, String replacement) {
    return shop.docket.call(
        new ReplayRecords(NORTH, null, AnyValue.of(PROGRAM.replace(text, replacement))));
  }
}
