package dev.docket.internal.projection.audit;

import static dev.docket.internal.projection.audit.AuditFixture.fill;
import static dev.docket.internal.projection.audit.AuditFixture.pour;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExplainRecord;
import dev.docket.action.RecordExplanation;
import dev.docket.action.Status;
import dev.docket.audit.GetCausalChain;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.SearchRecords;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.query.AsOf;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Search, instance histories and causal chains. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RecordSearchContract {
  private static final RecordFilter ANY = RecordFilter.ANY;

  Location location;
  AuditFixture jars;

  abstract Location create();

  @BeforeAll
  void start() {
    location = create();
    jars = new AuditFixture(location);
  }

  @BeforeEach
  void enterNewTenant() {
    jars.enterNewTenant();
  }

  @AfterAll
  void stop() {
    if (jars != null) {
      jars.close();
    }
  }

  @Test
  void findsRecordsByEachPartOfAFilterNewestFirst() {
    String stocked = jars.stock("a", "b", "c").recordId();
    Instant later = jars.clock.instant().plusSeconds(60);
    jars.clock.set(later);
    String filled =
        jars.send(
                "bob",
                ActionRequest.of(fill("a", 5)).withLineage(new ActionRequest.Lineage("c-1", null)))
            .recordId();
    String poured = jars.send(pour("a", "b", 1)).recordId();
    String denied = jars.send(pour("a", "c", 50)).recordId();
    String missed = jars.send(fill("nowhere", 1)).recordId();

    assertThat(jars.search(ANY)).containsExactly(missed, denied, poured, filled, stocked);
    assertThat(jars.search(ANY.by("bob"))).containsExactly(filled);
    assertThat(jars.search(ANY.correlatedBy("c-1"))).containsExactly(filled);
    assertThat(jars.search(ANY.correlatedBy(poured))).containsExactly(poured);
    assertThat(jars.search(ANY.taking("pantry.jar.create"))).containsExactly(stocked);
    assertThat(jars.search(ANY.taking("pantry.jar.content.fill")))
        .containsExactly(missed, poured, filled);
    assertThat(jars.search(ANY.on("pantry.jar", "c"))).containsExactly(denied, stocked);
    assertThat(jars.search(ANY.on("pantry.jar", "nowhere"))).containsExactly(missed);
    assertThat(jars.search(ANY.on("pantry.jar", "a").by("ann").withStatus(Status.COMMITTED)))
        .containsExactly(poured, stocked);
    assertThat(jars.search(ANY.between(null, later))).containsExactly(stocked);
    assertThat(jars.search(ANY.between(later, Instant.MAX).withStatus(Status.COMMITTED)))
        .containsExactly(poured, filled);
    jars.enterNewTenant();
    assertThat(jars.search(ANY)).isEmpty();
  }

  @Test
  void aResumedRecordIsListedOnceAsItNowStands() {
    jars.stock("a", "b");
    String resumed = jars.resumed().recordId();

    assertThat(jars.search(ANY.withStatus(Status.PARTIAL))).isEmpty();
    assertThat(jars.search(ANY.withStatus(Status.COMMITTED))).hasSize(3).containsOnlyOnce(resumed);
    RecordExplanation explained = jars.docket.call(new ExplainRecord(jars.auditor(), resumed));
    assertThat(explained.replay()).isEqualTo("identical");
    assertThat(explained.changes())
        .extracting(change -> change.id() + " " + Json.tree(change.after()))
        .containsExactly("a 1", "a 6", "b 5");
    assertThat(explained.attempts())
        .extracting(each -> each.error() == null, RecordExplanation.Attempt::committed)
        .containsExactly(tuple(false, 1), tuple(true, 1));
    assertThat(explained.checks().get(explained.attempts().get(0).checkCount() - 1).passed())
        .isFalse();
  }

  @Test
  void aRefusalShowsWhatItAskedForToItsRequesterAndAnAuditor() {
    jars.stock("a", "b");
    String denied = jars.send(pour("a", "b", 50), fill("b", 1)).recordId();

    assertThat(List.of(jars.auditor(), jars.cook("ann")))
        .map(viewer -> jars.docket.call(new ExplainRecord(viewer, denied)).commands())
        .containsOnly(List.of(sent(0, pour("a", "b", 50)), sent(1, fill("b", 1))));
  }

  private static RecordExplanation.Command sent(int index, ActionCommand command) {
    return new RecordExplanation.Command(
        index, command.action(), command.id(), null, command.payload(), List.of(), false);
  }

  @Test
  void aVersionGivesTheTimeFromWhichAsOfShowsIt() {
    jars.stock("a");
    Instant logged = jars.clock.instant();
    jars.clock.set(logged.minusSeconds(5));
    jars.send(fill("a", 5));
    jars.clock.set(logged);

    assertThat(
            jars.docket
                .call(new GetInstanceHistory(jars.auditor(), "pantry.jar", "a", null, 1))
                .versions())
        .extracting(GetInstanceHistory.Version::at, GetInstanceHistory.Version::loggedAt)
        .containsExactly(tuple(logged.minusSeconds(5), logged));
  }

  @Test
  void pagesNeitherRepeatNorSkipWhileRecordsArrive() {
    jars.stock("a");
    IntStream.range(0, 6).forEach(n -> jars.send(fill("a", 1)));
    List<String> whole = jars.search(ANY);
    List<String> paged = new ArrayList<>();
    String after = null;
    do {
      SearchRecords.Page page = jars.docket.call(new SearchRecords(jars.auditor(), ANY, after, 3));
      page.records().forEach(record -> paged.add(record.recordId()));
      after = page.next();
      jars.send(fill("a", 1));
    } while (after != null);

    assertThat(paged).isEqualTo(whole);
  }

  @Test
  void historyAndSearchFollowRenames() {
    String stocked = jars.stock("a").recordId();
    String filled = jars.send("bob", ActionRequest.of(fill("a", 5))).recordId();
    jars.search(ANY);
    jars.deploy(
        AuditFixture.renamed()
            .replace(
                "number: {type: integer, initial: \"next('jar')\"}", "number: {retired: true}"));
    try {
      String deleted = jars.send(ActionCommand.of("pantry.pot.delete", "a", Map.of())).recordId();
      GetInstanceHistory.Page first =
          jars.docket.call(new GetInstanceHistory(jars.auditor(), "pantry.pot", "a", null, 2));
      GetInstanceHistory.Page last =
          jars.docket.call(
              new GetInstanceHistory(jars.auditor(), "pantry.pot", "a", first.next(), 2));

      assertThat(first.versions())
          .extracting(
              one -> one.version() + " " + one.kind() + " " + one.actor(),
              GetInstanceHistory.Version::recordId,
              one -> Json.text(one.changes()))
          .containsExactly(
              tuple("3 deleted ann", deleted, "[]"),
              tuple("2 changed bob", filled, "[{\"field\":\"grams\",\"before\":0,\"after\":5}]"));
      assertThat(last.next()).isNull();
      assertThat(last.versions().get(0).changes())
          .extracting(GetInstanceHistory.Change::field, GetInstanceHistory.Change::retired)
          .containsExactlyInAnyOrder(
              tuple("tag", false),
              tuple("shelf", false),
              tuple("number", true),
              tuple("grams", false));
      assertThat(jars.search(ANY.on("pantry.pot", "a")))
          .containsExactly(deleted, filled, stocked)
          .isEqualTo(jars.search(ANY.on("pantry.jar", "a")));
      assertThat(jars.search(ANY.taking("pantry.pot.content.fill"))).containsExactly(filled);
    } finally {
      jars.deploy(
          AuditFixture.PROGRAM
              .replace("      jar:\n", "      jar:\n        renamedFrom: pot\n")
              .replace("label: {type: string,", "label: {renamedFrom: tag, type: string,"));
    }
  }

  @Test
  void aChainRunsThroughThenAndEffectsInBothDirections() {
    String stocked = jars.stock("a", "b").recordId();
    var lineage = new ActionRequest.Lineage(null, stocked);
    ActionRecord sealed =
        jars.send(
            "ann",
            ActionRequest.of(
                    fill("a", 2),
                    pour("a", "b", 1),
                    ActionCommand.of("pantry.jar.content.seal", "a", Map.of()))
                .withLineage(lineage));
    jars.docket.deliverDue();

    GetCausalChain.Chain chain =
        jars.docket.call(new GetCausalChain(jars.auditor(), sealed.recordId()));
    assertThat(chain.complete()).isTrue();
    assertThat(chain.links())
        .extracting(
            GetCausalChain.Link::depth, link -> link.record().actor(), GetCausalChain.Link::claimed)
        .containsExactly(
            tuple(-1, "ann", true), tuple(0, "ann", false), tuple(1, Roles.SYSTEM, false));
    assertThat(jars.docket.call(new GetCausalChain(jars.auditor(), stocked)).links())
        .extracting(GetCausalChain.Link::claimed)
        .containsExactly(false, true, true);
    assertThat(chain.links().get(1).steps())
        .extracting(GetCausalChain.Step::id, GetCausalChain.Step::parent)
        .containsExactly(tuple("a", null), tuple("a", null), tuple("b", 1), tuple("a", null));
    assertThat(chain.links().get(2).record().source())
        .endsWith(chain.links().get(1).effects().get(0).effectId());
  }

  @Test
  void threadsThatCatchUpAtOnceEachSeeTheirOwnWrites() {
    assertEachSeesItsWrites(List.of(jars, jars, jars));
  }

  void assertEachSeesItsWrites(List<AuditFixture> nodes) {
    jars.stock("a");
    ExecutorService threads = Executors.newFixedThreadPool(nodes.size());
    try {
      nodes.stream()
          .map(
              node ->
                  CompletableFuture.runAsync(
                      () -> IntStream.range(0, 5).forEach(n -> assertSeesAWrite(node)), threads))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      threads.shutdown();
    }
    assertThat(jars.search(ANY)).hasSize(1 + 5 * nodes.size());
  }

  private static void assertSeesAWrite(AuditFixture node) {
    ActionRecord record = node.send(fill("a", 1));
    assertThat(node.search(ANY)).contains(record.recordId());
    QueryRequest then =
        QueryRequest.of("pantry.shelf", "list").at(new AsOf.Position(record.position()));
    assertThat(
            Json.tree(node.docket.call(new RunQuery(node.auditor(), then)).rows().get(0))
                .get("load")
                .asLong())
        .isEqualTo(Json.tree(record.results().get(0).output()).get("load").asLong());
  }
}
