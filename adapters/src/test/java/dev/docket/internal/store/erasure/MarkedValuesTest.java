package dev.docket.internal.store.erasure;

import static dev.docket.internal.store.erasure.Shop.ADMIN;
import static dev.docket.internal.store.erasure.Shop.NAMESAKE;
import static dev.docket.internal.store.erasure.Shop.NEIGHBOUR;
import static dev.docket.internal.store.erasure.Shop.NORTH;
import static dev.docket.internal.store.erasure.Shop.SOUTH;
import static dev.docket.internal.store.erasure.Shop.SUBJECT;
import static dev.docket.internal.store.erasure.Shop.customer;
import static dev.docket.internal.store.erasure.Shop.identify;
import static dev.docket.internal.store.erasure.Shop.invoice;
import static dev.docket.internal.store.erasure.Shop.program;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExplainRecord;
import dev.docket.action.PlanActions;
import dev.docket.action.PreflightActions;
import dev.docket.api.Request;
import dev.docket.audit.GetCausalChain;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.audit.GetSubject;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.SearchRecords;
import dev.docket.effect.ExplainEffect;
import dev.docket.effect.ListEffects;
import dev.docket.effect.ReadBroadcasts;
import dev.docket.effect.ReadDomainEvents;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.TakeCheckpoint;
import dev.docket.maintenance.VerifyLog;
import dev.docket.port.Outcome;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Verification;
import dev.docket.query.AsOf;
import dev.docket.query.Include;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.CheckpointKey;
import dev.docket.value.AnyValue;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.axonframework.eventhandling.DomainEventMessage;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Sends marked values down every path, erases their subject, and looks for them everywhere. A
 * feature that stores or shows users' values adds its path to {@link #fill} and {@link #answers}.
 */
class MarkedValuesTest {
  private static final String SHARED_DOCUMENT = "a joint declaration";
  private static final Pattern DIGEST =
      Pattern.compile("(?<=\"(?:fingerprint|digest|sha256)\":\")[0-9a-f]{64}");

  private final List<Long> moments = new ArrayList<>();

  @ParameterizedTest
  @EnumSource
  void noAnswerAndNoTableHoldsAValueOfTheSubject(DatabaseVendor vendor, @TempDir Path folder)
      throws IOException {
    Location location = TestDatabases.reopenable(vendor, folder);
    try (InputStream old = Shop.resource("format1.ndjson")) {
      assertThat(new OfflineMaintenance(location).importFrom(old, ProgressListener.NONE).ok())
          .isTrue();
    }
    byte[] export;
    Checkpoint checkpoint;
    try (var shop = new Shop(location, CheckpointKey.of(folder, null))) {
      moments.add(shop.position());
      fillForAll(shop, "Unmarked");
      shop.deploy(
          program("marked").replace("derive: \"'Dear '", "restate: true, derive: \"'Hello '"));
      fillForAll(shop, "Marked");
      checkpoint = shop.docket.call(new TakeCheckpoint(ADMIN));
      String before = answers(shop, NORTH);
      String otherTenant = answers(shop, SOUTH);
      List<String> billed = shop.column("s.customer", "billed", null);
      Set<String> digests = digests(shop);
      assertThat(before)
          .contains(
              "Old quokka", "Dear Unmarked quokka", "Marked quokka Street", "Marked quokka guess");
      assertThat(shop.tablesWith(SUBJECT))
          .anyMatch(table -> table.startsWith("docket_history"))
          .anyMatch(table -> table.endsWith("_effect"))
          .contains("log", "docket_snapshot", "docket_evidence");

      ActionRecord erased = shop.commit(NORTH, customer("erase", "a"));

      assertThat(Json.text(erased)).doesNotContainIgnoringCase(SUBJECT);
      assertNoTableHolds(shop, digests);
      String after = answers(shop, NORTH);
      assertThat(after).doesNotContainIgnoringCase(SUBJECT).doesNotContain(digests);
      assertThat(valuesOf(NEIGHBOUR, after)).hasSameElementsAs(valuesOf(NEIGHBOUR, before));
      assertThat(valuesOf(NAMESAKE, answers(shop, SOUTH)))
          .isEqualTo(valuesOf(NAMESAKE, otherTenant));
      assertThat(shop.column("s.customer", "billed", null)).isEqualTo(billed);
      assertThat(shop.tablesWith(SHARED_DOCUMENT)).containsExactly("docket_evidence");
      assertOnlyEffectsWithoutItsValuesGoOut(shop);
      assertThat(shop.docket.call(ReplayRecords.all(NORTH)).diverged()).isEmpty();
      Verification verified = shop.docket.call(new VerifyLog(ADMIN, checkpoint, null));
      assertThat(verified.findings()).isEmpty();
      assertThat(verified.redactions()).isPositive();
      assertNoTableHolds(shop, digests);
      shop.commit(NORTH, customer("create", "c", "name", "New", "email", "new@free.test"));
      shop.commit(NORTH, invoice("update", "a-old", "address", "Elsewhere"));
      export = shop.export();
    }
    if (vendor == DatabaseVendor.H2) {
      assertThat(
              new String(Files.readAllBytes(folder.resolve("docket.mv.db")), ISO_8859_1)
                  .toLowerCase(Locale.ROOT)
                  .contains(SUBJECT))
          .isFalse();
    }
    assertExportHolds(export, checkpoint, TestDatabases.reopenable(vendor, folder.resolve("copy")));
  }

  private void fillForAll(Shop shop, String stage) {
    fill(shop, NORTH, "a", stage, SUBJECT);
    fill(shop, NORTH, "b", stage, NEIGHBOUR);
    fill(shop, SOUTH, "a", stage, NAMESAKE);
  }

  private void fill(Shop shop, Actor actor, String id, String stage, String mark) {
    String text = stage + " " + mark;
    shop.commit(actor, customer("update", id, "name", text, "email", stage + "@" + mark + ".test"));
    shop.commit(
        actor,
        invoice("create", id + stage, "customer", id, "address", text + " Street"),
        invoice("create", id + stage + "-gone", "customer", id, "address", text + " Lane"));
    moments.add(shop.position());
    shop.commit(actor, invoice("update", id + stage, "address", text + " Square"));
    shop.commit(actor, invoice("delete", id + stage + "-gone"));
    shop.commit(actor, customer("greet", id), customer("remind", id));
    shop.commit(actor, identify(id, "passport of " + text));
    shop.commit(actor, identify(id, SHARED_DOCUMENT));
    shop.receiver.answer(
        delivery -> new Outcome.Delivered(Json.object().put("phone", text + " phone")));
    shop.commit(actor, customer("lookUp", id));
    shop.docket.deliverDue();
    shop.receiver.answer(delivery -> Outcome.permanent("BOUNCED", "No mailbox " + text));
    shop.commit(actor, customer("lookUp", id));
    shop.docket.deliverDue();
    assertThat(shop.send(actor, customer("signIn", id, "password", text + " guess")).error())
        .isNotNull();
    assertThat(shop.send(actor, customer("update", id, "nickname", text + " typo")).error())
        .isNotNull();
    assertThat(
            shop.send(
                    actor,
                    customer(
                        "create",
                        null,
                        "name",
                        "Twin of " + mark,
                        "email",
                        stage + "@" + mark + ".test"))
                .error())
        .isNotNull();
    assertThat(
            shop.send(
                    actor, customer("create", null, "name", text.toUpperCase(Locale.ROOT), "x", 1))
                .error())
        .isNotNull();
    shop.docket.call(
        new PreflightActions(
            actor, ActionRequest.of(customer("signIn", id, "password", text + " rehearsal"))));
    shop.commitEach(actor, 55, n -> customer("visit", id));
    moments.add(shop.position());
  }

  private String answers(Shop shop, Actor actor) {
    List<Request<?>> asked =
        new ArrayList<>(
            shop.sent.stream().filter(request -> request.actor().equals(actor)).toList());
    for (String entity : List.of("s.customer", "s.invoice")) {
      QueryRequest all = QueryRequest.of(entity, "list");
      Stream.of(all, all.searching(SUBJECT), all.searching(NEIGHBOUR))
          .forEach(query -> asked.add(new RunQuery(actor, query)));
      moments.forEach(moment -> asked.add(new RunQuery(actor, all.at(new AsOf.Position(moment)))));
    }
    asked.add(new GetInstanceHistory(actor, "s.customer", "a", null, 100));
    Stream.of("a-old", "aUnmarked", "aMarked", "aMarked-gone")
        .forEach(id -> asked.add(new GetInstanceHistory(actor, "s.invoice", id, null, 100)));
    asked.add(
        new RunQuery(actor, QueryRequest.of("s.invoice", "list").groupedBy(List.of("address"))));
    asked.add(
        new RunQuery(
            actor,
            QueryRequest.of("s.customer", "list").including(Include.of("invoices", "list"))));
    asked.add(new PlanActions(actor, ActionRequest.of(customer("greet", "a"))));
    asked.add(new GetSubject(actor, "s.customer", "a", null, 100));
    asked.add(new ReadBroadcasts(actor, 0L, null));
    asked.add(ListEffects.of(actor, null));
    shop.docket
        .call(ListEffects.of(actor, null))
        .effects()
        .forEach(effect -> asked.add(new ExplainEffect(actor, effect.effectId())));
    asked.add(ReplayRecords.all(actor));
    asked.add(
        new ReplayRecords(
            actor,
            null,
            AnyValue.of(
                program("marked")
                    .replace("input.password == self.name", "input.password != self.name"))));
    String cursor = null;
    do {
      var search = new SearchRecords(actor, RecordFilter.ANY, cursor, 100);
      SearchRecords.Page page = shop.docket.call(search);
      asked.add(search);
      page.records()
          .forEach(
              record ->
                  asked.addAll(
                      List.of(
                          new ExplainRecord(actor, record.recordId()),
                          new GetCausalChain(actor, record.recordId()))));
      cursor = page.next();
    } while (cursor != null);
    asked.add(new ReadDomainEvents(actor, null, ReadDomainEvents.MAX_LIMIT));
    return Stream.concat(asked.stream().map(shop.docket::call), streamed(shop, actor.tenant()))
        .map(Json::text)
        .collect(Collectors.joining("\n"));
  }

  /** The payloads that an Axon processor gets from a tenant's streams. */
  private static Stream<Object> streamed(Shop shop, String tenant) {
    List<Object> payloads = new ArrayList<>();
    try (var events = shop.docket.engine().events().openStream(null)) {
      while (events.peek().isPresent()) {
        var event = (DomainEventMessage<?>) events.nextAvailable();
        if (event.getAggregateIdentifier().contains("/" + tenant + "/")) {
          payloads.add(event.getPayload());
        }
      }
    } catch (InterruptedException interrupted) {
      throw new IllegalStateException(interrupted);
    }
    return payloads.stream();
  }

  private static Set<String> valuesOf(String mark, String answers) {
    return Stream.of(answers.split("\""))
        .filter(text -> text.contains(mark))
        .collect(Collectors.toSet());
  }

  /** The SHA-256 of each of the subject's values, and every digest that only its requests had. */
  private static Set<String> digests(Shop shop) {
    Map<Boolean, String> byOwner =
        Stream.of(shop.tables().get("log").split("\n"))
            .collect(
                Collectors.groupingBy(
                    line -> line.substring(0, line.indexOf(' ')), Collectors.joining()))
            .values()
            .stream()
            .collect(
                Collectors.partitioningBy(
                    stream -> stream.startsWith("action/north") && stream.contains(SUBJECT),
                    Collectors.joining()));
    Set<String> digests =
        DIGEST
            .matcher(byOwner.get(true))
            .results()
            .map(MatchResult::group)
            .filter(digest -> !byOwner.get(false).contains(digest))
            .collect(Collectors.toSet());
    assertThat(digests)
        .contains(Sha256.hex("old passport of quokka".getBytes(UTF_8)))
        .hasSizeGreaterThan(15);
    valuesOf(SUBJECT, byOwner.get(true))
        .forEach(value -> digests.add(Sha256.hex(value.getBytes(UTF_8))));
    return digests;
  }

  private static void assertNoTableHolds(Shop shop, Set<String> digests) {
    List<String> found = new ArrayList<>();
    shop.tables()
        .forEach(
            (table, cells) ->
                cells
                    .lines()
                    .forEach(
                        row -> {
                          if (row.toLowerCase(Locale.ROOT).contains(SUBJECT)
                              || digests.stream().anyMatch(row::contains)) {
                            found.add(table + ": " + row);
                          }
                        }));
    shop.tables()
        .forEach(
            (table, cells) ->
                digests.stream()
                    .filter(
                        digest ->
                            cells.contains(new String(HexFormat.of().parseHex(digest), ISO_8859_1)))
                    .forEach(digest -> found.add(table + ": " + digest)));
    assertThat(found).isEmpty();
  }

  private static void assertOnlyEffectsWithoutItsValuesGoOut(Shop shop) {
    int earlier = shop.receiver.deliveries("north").size();
    shop.receiver.answer(delivery -> Outcome.delivered());
    shop.clock.set(shop.clock.instant().plus(Duration.ofDays(2)));
    shop.docket.deliverDue();
    assertThat(
            shop.receiver.deliveries("north").stream()
                .skip(earlier)
                .map(delivery -> delivery.instanceId() + " " + delivery.name()))
        .containsExactlyInAnyOrder(
            "a count", "a count", "b count", "b count", "b letter", "b letter");
  }

  private static void assertExportHolds(byte[] export, Checkpoint checkpoint, Location elsewhere)
      throws IOException {
    assertThat(new String(export, UTF_8).toLowerCase(Locale.ROOT).contains(SUBJECT)).isFalse();
    try (InputStream old = Shop.resource("format1-checkpoint.json")) {
      for (Checkpoint signed : List.of(checkpoint, Json.MAPPER.readValue(old, Checkpoint.class))) {
        assertThat(
                ExportReader.read(new ByteArrayInputStream(export), signed, (entry, events) -> {})
                    .findings())
            .isEmpty();
      }
    }
    assertThat(
            new OfflineMaintenance(elsewhere)
                .importFrom(new ByteArrayInputStream(export), ProgressListener.NONE)
                .findings())
        .isEmpty();
    try (var copy = new Shop(elsewhere)) {
      assertThat(copy.tablesWith(SUBJECT)).isEmpty();
      assertThat(new ByteArrayInputStream(copy.export()))
          .hasSameContentAs(new ByteArrayInputStream(export));
      copy.assertVerifies();
    }
  }
}
