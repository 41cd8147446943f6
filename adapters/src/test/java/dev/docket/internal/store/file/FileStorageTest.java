package dev.docket.internal.store.file;

import static dev.docket.internal.store.file.Archive.ANN;
import static dev.docket.internal.store.file.Archive.sha256;
import static dev.docket.internal.store.file.Archive.stream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.audit.GetSubject;
import dev.docket.effect.RetryEffect;
import dev.docket.file.UploadFile;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.proof.EvidenceCitation;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.port.Capabilities;
import dev.docket.port.Delivery;
import dev.docket.port.EvidenceStore;
import dev.docket.port.Outcome;
import dev.docket.proof.Finding;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** When a file's bytes are kept, when they go, and that damage to them is found. */
class FileStorageTest {
  private static final Duration PAST_EXPIRY = FileService.LIFETIME.plusMinutes(1);
  private static final String THREE_PARTS = "0123456789".repeat(60_000);

  @ParameterizedTest
  @EnumSource
  void anUploadExpiresAndOnlyCitedBytesStay(DatabaseVendor vendor) {
    try (var archive = Archive.on(vendor)) {
      archive.commit("paper.create", "p", Map.of("scan", archive.upload("a", "kept")));
      archive.commit("paper.measure", "p", Map.of("file", archive.upload("a", "looked at")));
      archive.upload("again", "kept");
      String late = archive.upload("a", "abandoned");
      archive.upload("a", "renewed");
      archive.advance(Duration.ofHours(23));
      String renewed = archive.upload("a", "renewed");

      archive.clock.set(archive.clock.instant().plus(Duration.ofHours(2)));
      assertThat(archive.send(ANN, "paper.keep", "p", Map.of("file", late))).contains("expired");
      archive.docket.deliverDue();

      assertThat(archive.storedDigests())
          .containsExactlyInAnyOrder(sha256("kept"), sha256("renewed"));
      assertThat(archive.column("select handle from docket_upload")).containsExactly(renewed);
      archive.commit("paper.keep", "p", Map.of("file", renewed));
      archive.advance(PAST_EXPIRY);
      assertThat(archive.column("select handle from docket_upload")).isEmpty();
      assertThat(archive.read("paper", "p", "copy")).isEqualTo("renewed");
      archive.assertSound();
    }
  }

  @Test
  void partsThatANodeDiscardedBeforeItStoppedAreSwept() {
    try (var archive = Archive.on(DatabaseVendor.POSTGRESQL)) {
      archive.upload("a", THREE_PARTS);
      archive.execute("update docket_file set tenant = ''");

      archive.docket.deliverDue();

      assertThat(archive.storedDigests()).isEmpty();
    }
  }

  @Test
  void anActorsUnusedUploadsAreBoundedAndAKeyRepeatsOne() {
    try (var archive = Archive.on(DatabaseVendor.H2)) {
      Supplier<String> keyed =
          () ->
              archive
                  .docket
                  .call(new UploadFile(ANN, "a", "text/plain", stream("x"), "key"))
                  .file();
      String handle = keyed.get();
      archive.execute("update docket_upload set bytes = ?", 2L << 30);

      assertThat(keyed.get()).isEqualTo(handle);
      assertThatThrownBy(() -> archive.upload("b", "y")).hasMessageContaining("unused uploads");
      archive.docket.call(new UploadFile(Actor.of("bob", "t", "clerk"), "a", "a/b", stream("y")));
      archive.advance(PAST_EXPIRY);
      archive.commit("paper.create", "p", Map.of("scan", archive.upload("b", "y")));
    }
  }

  @ParameterizedTest
  @EnumSource
  void theSameFileCanBeUploadedSeveralTimesAtOnce(DatabaseVendor vendor) {
    try (var archive = Archive.on(vendor)) {
      List<CompletableFuture<String>> handles =
          Stream.generate(
                  () ->
                      CompletableFuture.supplyAsync(
                          () -> archive.upload("a", THREE_PARTS), work -> new Thread(work).start()))
              .limit(4)
              .toList();

      handles.forEach(
          handle -> archive.commit("paper.create", handle.join(), Map.of("scan", handle.join())));

      assertThat(archive.column("select part from docket_file")).hasSize(3);
      assertThat(archive.read("paper", handles.get(3).join(), "scan")).isEqualTo(THREE_PARTS);
    }
  }

  @Test
  void anAdaptersFileLastsWhileItsReturnCanBeRetried() {
    try (var archive = Archive.on(DatabaseVendor.H2)) {
      archive.receiver.answer(delivery -> stored(delivery, "rendered"));
      archive.commit("paper.create", "p", Map.of("scan", archive.upload("a", "a"), "locked", true));
      archive.commit("paper.post", "p", Map.of());
      archive.advance(Duration.ZERO);
      String handle = archive.column("select handle from docket_upload where effect <> ''").get(0);
      archive.advance(Duration.ofDays(400));
      archive.deploy(Archive.program().replace("maxBytes: 1000000", "maxBytes: 1000"));
      archive.commit("paper.update", "p", Map.of("locked", false));

      assertThat(archive.send(ANN, "paper.keep", "p", Map.of("file", handle)))
          .contains("not the handle");
      archive.docket.call(new RetryEffect(ANN, archive.receiver.deliveries("t").get(0).effectId()));
      archive.advance(PAST_EXPIRY);

      assertThat(archive.read("paper", "p", "copy")).isEqualTo("rendered");
      assertThat(archive.column("select handle from docket_upload")).isEmpty();
      archive.assertSound();
    }
  }

  @ParameterizedTest
  @EnumSource
  void erasureTakesNamesAndBytesButNotAnotherSubjectsCopy(DatabaseVendor vendor) {
    try (var archive = Archive.on(vendor)) {
      archive.commit("person.create", "b", Map.of("photo", archive.upload("b.txt", "shared")));
      archive.commit("person.create", "a", Map.of("photo", archive.upload("quokka 1", "shared")));
      archive.commit("person.update", "a", Map.of("photo", archive.upload("quokka 2", "own")));
      archive.commit("person.update", "a", Map.of("photo", archive.upload("quokka 3", "pending")));
      assertThat(
              archive.send(
                  ANN,
                  "person.refuse",
                  "a",
                  Map.of("photo", archive.upload("quokka 4", "refused"))))
          .isNotNull();
      archive.commit(
          "paper.create",
          "p",
          Map.of(
              "owner",
              "a",
              "passport",
              archive.upload("quokka 5", "passport"),
              "scan",
              archive.upload("s", "impersonal")));
      archive.commit(
          "paper.create", "moved", Map.of("owner", "a", "passport", archive.upload("m", "moved")));
      archive.commit("paper.update", "moved", Map.of("owner", "b"));
      for (String painted : List.of("portrait", "too large to be hung")) {
        archive.receiver.answer(delivery -> stored(delivery, painted));
        archive.commit("person.paint", "a", Map.of());
        archive.advance(Duration.ZERO);
      }
      String pending = archive.upload("c.txt", "pending");
      assertThat(Json.text(archive.docket.call(new GetSubject(ANN, "a.person", "a", null, 100))))
          .contains("quokka 2");

      archive.commit("person.erase", "a", Map.of());

      assertThat(archive.storedDigests())
          .containsExactlyInAnyOrderElementsOf(
              Stream.of("shared", "pending", "impersonal", "moved").map(Archive::sha256).toList());
      assertThat(archive.export() + archive.column("select name from docket_upload"))
          .doesNotContain("quokka", sha256("own"), sha256("refused"), sha256("portrait"));
      assertThat(archive.row("paper", "p").hasNonNull("passport")).isFalse();
      assertThat(archive.read("paper", "moved", "passport")).isEqualTo("moved");
      archive.commit("person.create", "c", Map.of("photo", pending));
      assertThat(archive.read("person", "c", "photo")).isEqualTo("pending");
      assertThat(archive.read("person", "b", "photo")).isEqualTo("shared");
      archive.assertSound();

      archive.commit("person.erase", "b", Map.of());
      assertThat(archive.storedDigests())
          .containsExactlyInAnyOrder(sha256("pending"), sha256("impersonal"));
      archive.assertSound();
    }
  }

  @ParameterizedTest
  @EnumSource
  void anExportCarriesFilesAndDamageIsFound(DatabaseVendor vendor, @TempDir Path folder) {
    String export;
    try (var archive = Archive.on(DatabaseVendor.H2)) {
      archive.commit("paper.create", "p", Map.of("scan", archive.upload("a", THREE_PARTS)));
      export = archive.export();
    }
    for (String damaged :
        List.of(
            export.replaceFirst("(\"part\":1,\"base64\":\")....", "$1AAAA"),
            export.replaceFirst("(?m)^.*\"part\":1,.*\n", ""),
            export.replaceFirst("(?m)^.*\"part\":2,.*\n", ""),
            export.replaceAll("(?m)^\\{\"file\".*\n", ""))) {
      assertThat(ExportReader.read(stream(damaged), null, (entry, events) -> {}).findings())
          .extracting(Finding::kind)
          .containsExactly(Finding.Kind.EVIDENCE);
    }
    Location copy = TestDatabases.reopenable(vendor, folder);
    assertThat(new OfflineMaintenance(copy).importFrom(stream(export), ProgressListener.NONE).ok())
        .isTrue();

    try (var archive = new Archive(copy)) {
      assertThat(archive.read("paper", "p", "scan")).isEqualTo(THREE_PARTS);
      assertThat(archive.findings()).isEmpty();
      byte[] altered = THREE_PARTS.substring(2 * EvidenceCitation.FILE_PART_BYTES).getBytes(UTF_8);
      altered[7]++;
      archive.execute("update docket_file set content = ? where part = 2", altered);
      assertDamaged(archive, "does not match its hash");
      archive.execute("delete from docket_file where part = 1");
      assertDamaged(archive, "does not match its hash");
      archive.execute("delete from docket_file");
      assertDamaged(archive, "is missing");
    }
  }

  @Test
  void aStoreThatKnowsOnlyDocumentsKeepsSmallFiles() {
    Map<String, byte[]> held = new ConcurrentHashMap<>();
    var store =
        new EvidenceStore() {
          @Override
          public long maxBytes() {
            return 10;
          }

          @Override
          public void put(String tenant, String sha256, byte[] content) {
            held.put(sha256, content);
          }

          @Override
          public Optional<byte[]> get(String tenant, String sha256) {
            return Optional.ofNullable(held.get(sha256));
          }

          @Override
          public Capabilities capabilities() {
            return new Capabilities("evidence", "map@1", Map.of());
          }
        };
    try (var archive = Archive.on(DatabaseVendor.H2, store)) {
      archive.commit("paper.create", "p", Map.of("scan", archive.upload("a", "small")));
      archive.upload("a", "abandoned");
      archive.advance(PAST_EXPIRY);

      assertThat(held).containsKey(sha256("small"));
      assertThat(archive.storedDigests()).isEmpty();
      assertThat(archive.column("select handle from docket_upload")).isEmpty();
      assertThat(archive.read("paper", "p", "scan")).isEqualTo("small");
      assertThatThrownBy(() -> archive.upload("a", "eleven long"))
          .hasMessageContaining("larger than 10 bytes");
      archive.assertSound();
    }
  }

  private static Outcome stored(Delivery delivery, String content) {
    return new Outcome.Delivered(
        Json.object()
            .put("file", delivery.files().store("quokka.txt", "text/plain", stream(content))));
  }

  private static void assertDamaged(Archive archive, String how) {
    assertThat(archive.findings())
        .extracting(Finding::message)
        .containsExactly("The file " + sha256(THREE_PARTS) + " " + how + ".");
    assertThatThrownBy(() -> archive.read("paper", "p", "scan"))
        .hasMessageContaining("missing or has been altered");
  }
}
