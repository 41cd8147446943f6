package dev.docket.internal.store.file;

import static dev.docket.internal.store.file.Archive.ANN;
import static dev.docket.internal.store.file.Archive.sha256;
import static dev.docket.internal.store.file.Archive.stream;
import static dev.docket.internal.store.file.Archive.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.PreflightActions;
import dev.docket.api.Docket;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.effect.ExplainEffect;
import dev.docket.error.RefusedException;
import dev.docket.file.FetchFile;
import dev.docket.file.UploadFile;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.query.Aggregate;
import dev.docket.query.AsOf;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.query.Sort;
import dev.docket.value.AnyValue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** How a file gets into a field, who may read it there, and that nothing else passes for one. */
class FileValuesTest {
  private static final Actor GUEST = Actor.of("gil", "t", "guest");
  private static final String NOT_A_HANDLE = "must be a file's handle";

  @ParameterizedTest
  @EnumSource
  void aFileGoesThroughInputsCallsAndTime(DatabaseVendor vendor) {
    try (var archive = Archive.on(vendor)) {
      archive.commit("paper.create", "p", Map.of("scan", archive.upload("Café 😀.txt", "first")));
      long then = archive.docket.engine().store().read(ReadSnapshot::position);
      archive.commit("paper.duplicate", "p", Map.of());
      archive.commit("paper.update", "p", Map.of("scan", archive.upload("b.txt", "second")));
      archive.commit(
          "paper.spread",
          "p",
          Map.of("pages", List.of(Map.of("id", "q", "file", archive.upload("empty", "")))));

      assertThat(archive.row("paper", "p").get("copy"))
          .isEqualTo(
              Json.object()
                  .put("name", "Café 😀.txt")
                  .put("mediaType", "text/plain")
                  .put("bytes", 5)
                  .put("sha256", sha256("first")));
      assertThat(archive.row("paper", "p").get("size").intValue()).isEqualTo(6);
      assertThat(archive.read("paper", "p", "scan")).isEqualTo("second");
      assertThat(archive.read("paper", "q", "scan")).isEmpty();
      assertThat(
              text(
                  archive.docket.call(
                      new FetchFile(ANN, "a.paper", "list", "p", "scan", new AsOf.Position(then)))))
          .isEqualTo("first");

      archive.commit("paper.later", "q", Map.of("file", archive.upload("late.txt", "late")));
      archive.commit("paper.echo", "p", Map.of());
      archive.advance(Duration.ofDays(2));
      archive.deploy(Archive.program().replace("maxBytes: 1000000", "maxBytes: 6"));
      archive.advance(Duration.ofDays(30));

      assertThat(archive.read("paper", "q", "copy")).isEqualTo("late");
      assertThat(archive.row("paper", "q").get("title").asString())
          .isEqualTo("late.txt text/plain");
      assertThat(archive.read("paper", "p", "copy")).isEqualTo("second");
      assertThatThrownBy(
              () -> archive.deploy(Archive.program().replace("maxBytes: 1000000", "maxBytes: 5")))
          .hasMessageContaining("constraints");
      ReplayReport whatIf =
          archive.docket.call(new ReplayRecords(ANN, null, AnyValue.of(Archive.program())));
      assertThat(whatIf.diverged()).isEmpty();
      archive.assertSound();
    }
  }

  @Test
  void aFileSurvivesARenameAndARollbackAndAMigrationReadsIt() {
    try (var archive = Archive.on(DatabaseVendor.H2)) {
      archive.commit("paper.create", "p", Map.of("copy", archive.upload("a.txt", "text")));
      long then = archive.docket.engine().store().read(ReadSnapshot::position);
      String renamed =
          Archive.program()
              .replace("copy", "twin")
              .replace("twin: {type: file}", "twin: {type: file, renamedFrom: copy}")
              .replace("title: {type: string}", "title: {type: string, migrate: old.copy.name}");

      assertThatThrownBy(() -> archive.deploy(renamed.replace("old.copy.name", "old.copy")))
          .hasMessageContaining("must be text");
      archive.deploy(renamed);

      assertThat(archive.row("paper", "p").get("title").asString()).isEqualTo("a.txt");
      assertThat(
              text(
                  archive.docket.call(
                      new FetchFile(ANN, "a.paper", "list", "p", "twin", new AsOf.Position(then)))))
          .isEqualTo("text");
      archive.deploy(Archive.program());
      assertThat(archive.read("paper", "p", "copy")).isEqualTo("text");
      archive.assertSound();
    }
  }

  @Test
  void onlyTheUploaderCanSendAHandleAndOnlyWhereTheFileFits() {
    try (var archive = Archive.on(DatabaseVendor.H2)) {
      String handle = archive.upload("a.txt", "secret");
      String pdf =
          archive.docket.call(new UploadFile(ANN, "a", "application/pdf", stream("x"))).file();

      for (Actor other : List.of(Actor.of("bob", "t", "clerk"), Actor.of("ann", "u", "clerk"))) {
        assertThat(archive.send(other, "paper.create", "p", Map.of("scan", handle)))
            .contains("not the handle of an upload of yours");
      }
      assertThat(archive.send(ANN, "paper.create", "p", Map.of("scan", pdf)))
          .contains("must be of type text/plain or image/*");
      assertThat(
              archive.send(
                  ANN,
                  "paper.create",
                  "p",
                  Map.of("scan", archive.upload("b", "x".repeat(1_000_001)))))
          .contains("at most 1000000 bytes");
      assertThatThrownBy(() -> archive.docket.call(new UploadFile(GUEST, "a", "a/b", stream("x"))))
          .hasMessageContaining("None of your actions takes a file");
      assertThatThrownBy(() -> archive.upload("a\r\nb", "x"))
          .hasMessageContaining("control character");
      var plan =
          new PreflightActions(
              ANN,
              ActionRequest.of(ActionCommand.of("a.paper.create", "p", Map.of("scan", handle))));
      assertThat(archive.docket.call(plan).error()).isNull();
      archive.assertSound();
    }
  }

  @Test
  void aFileIsReadThroughARefThatAProjectionFollows() {
    try (var archive = Archive.on(DatabaseVendor.H2)) {
      archive.commit("person.create", "a", Map.of("photo", archive.upload("a", "face")));
      archive.commit("paper.create", "p", Map.of("owner", "a"));

      assertThat(
              text(
                  archive.docket.call(
                      new FetchFile(GUEST, "a.paper", "owners", "p", "owner.photo"))))
          .isEqualTo("face");
      assertThatThrownBy(
              () -> archive.docket.call(new FetchFile(GUEST, "a.paper", "owners", "p", "owner")))
          .hasMessageContaining("no row with this id and a file");
    }
  }

  @Test
  void aKnownDigestMakesNoFile() {
    try (var archive = Archive.on(DatabaseVendor.H2)) {
      archive.commit("paper.create", "hidden", Map.of("scan", archive.upload("a", "secret")));
      archive.commit("paper.create", "p", Map.of("scan", archive.upload("a", "public")));
      JsonNode value = archive.row("paper", "hidden").get("scan");
      Map<String, String> digest = Map.of("sha256", sha256("secret"));

      assertThat(archive.send(ANN, "paper.keep", "p", Map.of("file", value)))
          .contains(NOT_A_HANDLE);
      assertThat(archive.send(ANN, "paper.keep", "p", Map.of("file", sha256("secret"))))
          .contains("not the handle");
      assertThat(archive.send(ANN, "paper.forgeByThen", "p", digest)).contains(NOT_A_HANDLE);
      assertThat(archive.send(ANN, "paper.forgeBySet", "p", digest)).contains("must be a file");
      archive.receiver.answer(delivery -> new Outcome.Delivered(Json.object().set("file", value)));
      archive.commit("paper.post", "p", digest);
      archive.docket.deliverDue();

      Delivery delivery = archive.receiver.deliveries("t").get(0);
      assertThat(delivery.files().find(delivery.payload().get("scan")).map(Archive::text))
          .contains("public");
      assertThat(delivery.files().find(delivery.payload().get("forged"))).isEmpty();
      assertThat(Json.text(archive.docket.call(new ExplainEffect(ANN, delivery.effectId()))))
          .contains(NOT_A_HANDLE);
      assertThat(archive.row("paper", "p").hasNonNull("copy")).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFileIsReadOnlyThroughARowAndAFieldThatAreShown(DatabaseVendor vendor) {
    try (var archive = Archive.on(vendor)) {
      String handle = archive.upload("a", "text");
      archive.commit("paper.create", "open", Map.of("scan", handle, "copy", handle));
      archive.commit("paper.create", "locked", Map.of("scan", handle, "locked", true));
      archive.commit("paper.create", "bare", Map.of());
      Docket docket = archive.docket;

      assertThat(text(docket.call(new FetchFile(GUEST, "a.paper", "open", "open", "scan"))))
          .isEqualTo("text");
      for (FetchFile refused :
          List.of(
              new FetchFile(GUEST, "a.paper", "open", "locked", "scan"),
              new FetchFile(GUEST, "a.paper", "open", "open", "copy"),
              new FetchFile(GUEST, "a.paper", "list", "open", "scan"),
              new FetchFile(ANN, "a.paper", "list", "bare", "scan"),
              new FetchFile(ANN, "a.paper", "list", "open", "size"),
              new FetchFile(Actor.of("ann", "u", "clerk"), "a.paper", "list", "open", "scan"))) {
        assertThatThrownBy(() -> docket.call(refused))
            .isInstanceOfSatisfying(
                RefusedException.class,
                failure -> assertThat(failure.problem().status()).isIn(403, 404));
      }
      QueryRequest all = QueryRequest.of("a.paper", "list");
      assertThat(
              docket
                  .call(new RunQuery(ANN, all.where(Filter.test("scan", Operator.IS_NULL, true))))
                  .total())
          .isOne();
      for (QueryRequest invalid :
          List.of(
              all.where(Filter.test("scan", Operator.CONTAINS, "a")),
              all.sortedBy(new Sort("scan", false)),
              all.groupedBy(List.of("scan")),
              all.groupedBy(List.of(), new Aggregate(Aggregate.Kind.MAX, "scan", "most", null)))) {
        assertThatThrownBy(() -> docket.call(new RunQuery(ANN, invalid)))
            .hasMessageContaining("file");
      }
    }
  }
}
