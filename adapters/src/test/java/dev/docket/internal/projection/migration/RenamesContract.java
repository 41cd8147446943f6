package dev.docket.internal.projection.migration;

import static dev.docket.internal.projection.migration.Billing.AUDITOR;
import static dev.docket.internal.projection.migration.Billing.command;
import static dev.docket.internal.projection.migration.Billing.conflicts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.Status;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.RecordSummary;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.audit.SearchRecords;
import dev.docket.deployment.DataConflict;
import dev.docket.deployment.ListDeployments;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.query.AsOf;
import dev.docket.query.Filter;
import dev.docket.query.QueryRequest;
import dev.docket.query.Sort;
import dev.docket.value.AnyValue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test starts with a draft order, and a large one that is shipped and has a timer. */
abstract class RenamesContract {
  private static final String PROGRAM = Billing.text("orders.yaml");
  private static final String ORDER = "shop.order";

  /** The module, a facet, an action and a choice of each enum take new names at once. */
  private static final String RENAMED =
      Billing.edit(
          PROGRAM,
          "  shop:\n",
          "  store:\n    renamedFrom: shop\n",
          " flow:\n",
          " stages:\n            renamedFrom: flow\n",
          " ship:\n",
          " post:\n                renamedFrom: ship\n",
          "sent",
          "gone",
          "held, gone]",
          "held, gone], renamedChoices: {sent: gone}",
          "slow, Fast]",
          "slow, Zippy], renamedChoices: {Fast: Zippy}",
          "large",
          "big",
          "small, big]",
          "small, big], renamedChoices: {large: big}",
          "mild",
          "soft",
          "soft, stern]",
          "soft, stern], renamedChoices: {mild: soft}");

  private static final String SWAPPED =
      Billing.edit(
          PROGRAM,
          "hold: {",
          "ship: {renamedFrom: hold, ",
          " ship:\n",
          " hold:\n                renamedFrom: ship\n",
          "slow, Fast]",
          "slow, Fast], renamedChoices: {slow: Fast, Fast: slow}");

  private static final ActionCommand SHIP = command("shop.order.flow.ship", "b");

  private Billing shop;
  private String shipped;
  private long start;

  abstract DatabaseVendor vendor();

  @BeforeEach
  void open() {
    shop = new Billing(TestDatabases.create(vendor()));
    shop.deploy(PROGRAM);
    shop.commit(create("shop", "a", "slow"));
    send("made", create("shop", "b", "Fast"));
    shipped = send("shipped", SHIP).recordId();
    shop.commit(ActionCommand.of("shop.order.update", "b", Map.of("net", 1)));
    start = shop.position();
  }

  @AfterEach
  void close() {
    if (shop != null) {
      shop.close();
    }
  }

  @Test
  void everythingIsCarriedAcrossRenamesAndBack() {
    assertThat(whatIf(RENAMED)).isEmpty();
    assertThat(shop.deploy(RENAMED).diff().render())
        .filteredOn(line -> !line.startsWith("~"))
        .containsExactly(
            "> store  renamed from shop",
            "> store.order.identity.size.big  renamed from shop.order.identity.size.large",
            "> store.order.identity.speed.Zippy  renamed from shop.order.identity.speed.Fast",
            "> store.order.stages  renamed from shop.order.flow",
            "> store.order.stages.post  renamed from shop.order.flow.ship",
            "> store.order.stages.state.gone  renamed from shop.order.flow.state.sent");
    shop.pass(Duration.ofHours(1));
    String posted = shop.commit(command("store.order.stages.post", "a")).recordId();

    QueryRequest then = QueryRequest.of("store.order", "list").at(new AsOf.Position(start));
    shop.assertLasting(
        () -> {
          assertThat(shop.column("store.order", "alarm")).containsExactly("", "soft");
          assertThat(shop.column("store.order", "size")).containsExactly("big", "big");
          assertThat(shop.columnAt(start, "store.order", "size")).containsExactly("big", "big");
          assertThat(shop.columnAt(start, "store.order", "state")).containsExactly("draft", "gone");
          assertThat(shop.column(AUDITOR, then.sortedBy(Sort.asc("speed")), "speed"))
              .containsExactly("slow", "Zippy");
          assertThat(shop.column(AUDITOR, then.where(Filter.eq("speed", "Zippy")), "id"))
              .containsExactly("b");
        });
    assertThat(search("store.order.stages.post"))
        .containsExactly(posted, shipped)
        .isEqualTo(search("shop.order.flow.ship"));
    assertThat(timeline("store.order", 2))
        .isEqualTo("store.order.stages.post, once shop.order.flow.ship: draft to gone");
    assertThat(history("store.order").migrations()).isEmpty();
    assertThat(history(ORDER)).isEqualTo(history("store.order"));
    assertThatThrownBy(() -> history("store.odrer")).hasMessageContaining("has no entity");
    assertThat(List.of(SHIP, command("store.order.stages.post", "b")))
        .allMatch(retry -> send("shipped", retry).recordId().equals(shipped));
    assertThat(send("made", create("store", "b", "Zippy")).deduped()).isTrue();
    assertThatThrownBy(() -> send("made", create("store", "b", "slow")))
        .hasMessageContaining("used for another request");
    assertThat(whatIf(Billing.edit(RENAMED, "to: gone", "to: held")))
        .filteredOn(divergence -> divergence.recordId().equals(shipped))
        .extracting(ReplayReport.Divergence::aspect)
        .containsExactly("changes");

    long renamed = shop.position();
    assertThat(shop.deploy(PROGRAM).diff().render())
        .contains(
            "> shop  renamed from store",
            "> shop.order.flow.ship  renamed from store.order.stages.post");
    shop.pass(Duration.ofHours(1));
    shop.assertLasting(
        () -> {
          assertThat(shop.column(ORDER, "alarm")).containsExactly("mild", "soft");
          assertThat(shop.column(ORDER, "size")).containsExactly("large", "large");
          assertThat(shop.columnAt(renamed, ORDER, "state")).containsExactly("sent", "sent");
        });
    assertThat(search("shop.order.flow.ship")).containsExactly(posted, shipped);
    assertThat(timeline(ORDER, 2)).isEqualTo("shop.order.flow.ship, once null: draft to sent");
    assertThat(send("shipped", command("store.order.stages.post", "b")).deduped()).isTrue();
    assertThat(shop.docket.call(new ListDeployments(Billing.ADMIN)).deployments())
        .extracting(entry -> entry.diff().renamed().size())
        .containsExactly(0, 6, 6);
  }

  @Test
  void namesAreSwappedOnceAndAResumedRequestMeansWhatItMeant() {
    ActionCommand[] commands = {create("shop", "c", "slow"), command("shop.order.flow.hold", "d")};
    assertThat(send("two", false, commands).status()).isEqualTo(Status.PARTIAL);

    shop.deploy(SWAPPED);
    shop.deploy(SWAPPED.replace("blueprint: orders", "blueprint: sales"));
    shop.commit(create("shop", "d", "slow"));

    assertThat(send("two", true, commands).status()).isEqualTo(Status.COMMITTED);
    assertThat(search("shop.order.flow.hold")).containsExactly(shipped);
    shop.assertLasting(
        () -> {
          assertThat(shop.column(ORDER, "state")).containsExactly("draft", "sent", "draft", "held");
          assertThat(shop.column(ORDER, "speed")).containsExactly("Fast", "slow", "Fast", "slow");
          assertThat(shop.columnAt(start, ORDER, "speed")).containsExactly("Fast", "slow");
        });
  }

  @Test
  void aWhatIfSinceATimeDecidesOnlyTheRecordsThatBeganFromThen() {
    ActionCommand[] commands = {create("shop", "c", "slow"), command("shop.order.flow.hold", "d")};
    send("early", false, commands);
    shop.pass(Duration.ofMinutes(1));
    shop.commit(create("shop", "d", "Fast"));
    send("early", true, commands);
    shop.deploy(RENAMED);
    String held = shop.commit(command("store.order.stages.hold", "a")).recordId();

    ReplayReport report =
        shop.docket.call(
            new ReplayRecords(
                AUDITOR,
                null,
                AnyValue.of(Billing.edit(RENAMED, "from: draft", "from: gone")),
                Instant.parse("2030-01-01T00:01:00Z")));

    assertThat(report.replayed()).isEqualTo(2);
    assertThat(report.diverged())
        .extracting(ReplayReport.Divergence::recordId)
        .containsExactly(held);
  }

  @Test
  void mergedChoicesKeepTheirTimersAndCannotBeRolledBack() {
    shop.deploy(
        Billing.edit(
            PROGRAM,
            "sent",
            "held",
            "[draft, held, held]",
            "[draft, held], renamedChoices: {sent: held}"));
    shop.pass(Duration.ofHours(1));

    assertThat(shop.column(ORDER, "alarm")).containsExactly("", "mild");
    assertThat(shop.columnAt(start, ORDER, "state")).containsExactly("draft", "held");
    assertThat(conflicts(() -> shop.deploy(PROGRAM)))
        .extracting(DataConflict::render)
        .singleElement()
        .asString()
        .contains("held and sent were merged into 'held'", "(1 instance: \"b\")");
  }

  @Test
  void aRetirementSaysHowMuchItHides() {
    shop.commitIn("other", create("shop", "a", "Fast"));
    String renamed =
        Billing.edit(PROGRAM, "slow, Fast]", "slow, quick], renamedChoices: {Fast: quick}");
    String retired =
        Billing.edit(
            PROGRAM,
            "{type: enum, choices: [slow, Fast], default: slow}",
            "{retired: true}",
            "net, speed,",
            "net,");
    shop.deploy(renamed);

    assertThat(
            shop.dryRun(
                    "{blueprint: x, modules: {new: {renamedFrom: shop, entities: {order: {retired: true}}}}}")
                .diff()
                .render())
        .contains("- shop.order", "- shop.order.flow.ship", "shop.order: hides 3 instances");
    assertThat(shop.deploy(retired).diff().render())
        .contains("- shop.order.identity.speed", "shop.order.identity.speed: hides 3 values");
    assertThat(conflicts(() -> shop.deploy(PROGRAM)).get(0).message())
        .endsWith("Roll back to generation 2 first.");
    assertThat(shop.deploy(renamed).diff().added()).containsExactly("shop.order.identity.speed");
    shop.deploy(PROGRAM);
    assertThat(shop.column(ORDER, "speed")).containsExactly("slow", "Fast");
  }

  private static ActionCommand create(String module, String id, String speed) {
    return ActionCommand.of(module + ".order.create", id, Map.of("net", 100, "speed", speed));
  }

  private ActionRecord send(String key, ActionCommand command) {
    return send(key, false, command);
  }

  private ActionRecord send(String key, boolean resume, ActionCommand... commands) {
    ActionRequest request =
        ActionRequest.of(commands).withKey(key).withAtomicity(ActionRequest.Atomicity.COMMAND);
    return shop.docket.call(new ExecuteActions(AUDITOR, resume ? request.resuming() : request));
  }

  private List<String> search(String action) {
    return shop
        .docket
        .call(new SearchRecords(AUDITOR, RecordFilter.ANY.taking(action), null, 50))
        .records()
        .stream()
        .map(RecordSummary::recordId)
        .toList();
  }

  private GetInstanceHistory.Page history(String entity) {
    return shop.docket.call(new GetInstanceHistory(AUDITOR, entity, "b", null, 50));
  }

  private String timeline(String entity, int version) {
    List<GetInstanceHistory.Version> versions = history(entity).versions();
    GetInstanceHistory.Version found = versions.get(versions.size() - version);
    return found.changes().stream()
        .map(
            change ->
                Json.tree(change.before()).asString()
                    + " to "
                    + Json.tree(change.after()).asString())
        .collect(
            Collectors.joining(", ", found.action() + ", once " + found.recordedAs() + ": ", ""));
  }

  private List<ReplayReport.Divergence> whatIf(String program) {
    return shop.docket.call(new ReplayRecords(AUDITOR, null, AnyValue.of(program))).diverged();
  }
}
