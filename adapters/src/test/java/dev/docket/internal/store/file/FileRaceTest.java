package dev.docket.internal.store.file;

import static dev.docket.internal.store.file.Archive.ANN;
import static dev.docket.internal.store.file.Archive.sha256;
import static dev.docket.internal.store.file.Archive.stream;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.assembly.Engine;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.projection.audit.CurrentIndex;
import dev.docket.internal.projection.audit.RecordIndex;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.port.Capabilities;
import dev.docket.port.Delivery;
import dev.docket.port.EvidenceStore;
import dev.docket.port.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Expiry and erasure, while the same bytes are being stored or cited. */
class FileRaceTest {
  private static final Duration PAST_EXPIRY = FileService.LIFETIME.plusMinutes(1);
  private static final List<String> TEXTS =
      IntStream.range(0, 24).mapToObj(number -> "text" + number).toList();

  private record Collect(String tenant) implements WriterCommand<Boolean> {}

  private static final class MapStore implements EvidenceStore {
    final Map<String, byte[]> held = new ConcurrentHashMap<>();
    volatile Runnable beforePut = () -> {};

    @Override
    public long maxBytes() {
      return 100;
    }

    @Override
    public void put(String tenant, String sha256, byte[] content) {
      beforePut.run();
      held.put(sha256, content);
    }

    @Override
    public Optional<byte[]> get(String tenant, String sha256) {
      return Optional.ofNullable(held.get(sha256));
    }

    @Override
    public void deleteAll(String tenant, Set<String> sha256s) {
      held.keySet().removeAll(sha256s);
    }

    @Override
    public Capabilities capabilities() {
      return new Capabilities("evidence", "map@1", Map.of());
    }
  }

  @ParameterizedTest
  @EnumSource
  void bytesThatAreUploadedAgainWhileTheyExpireStay(DatabaseVendor vendor) {
    try (var archive = Archive.on(vendor)) {
      TEXTS.forEach(text -> archive.upload("old", text));

      CompletableFuture<Void> expiry = expireOnAnotherThread(archive);
      for (String text : TEXTS) {
        archive.commit("paper.create", text, Map.of("scan", archive.upload("new", text)));
      }
      expiry.join();

      TEXTS.forEach(text -> assertThat(archive.read("paper", text, "scan")).isEqualTo(text));
      archive.assertSound();
    }
  }

  @Test
  void aHandleThatOneNodeExpiresAsAnotherTakesItIsRefusedOrKeepsItsBytes() {
    Location location = TestDatabases.create(DatabaseVendor.POSTGRESQL);
    try (var ahead = new Archive(location);
        var behind = new Archive(location)) {
      ahead.deploy(Archive.program());
      List<String> handles = TEXTS.stream().map(text -> ahead.upload("a", text)).toList();
      behind.commit("paper.create", TEXTS.get(0), Map.of("scan", handles.get(0)));
      List<String> kept = new ArrayList<>(TEXTS.subList(0, 1));

      CompletableFuture<Void> expiry = expireOnAnotherThread(ahead);
      for (int index = 1; index < TEXTS.size(); index++) {
        String text = TEXTS.get(index);
        String refusal = behind.send(ANN, "paper.create", text, Map.of("scan", handles.get(index)));
        if (refusal == null) {
          kept.add(text);
        } else {
          assertThat(refusal).contains("expired");
        }
      }
      expiry.join();

      kept.forEach(text -> assertThat(ahead.read("paper", text, "scan")).isEqualTo(text));
      assertThat(behind.storedDigests())
          .containsExactlyInAnyOrderElementsOf(kept.stream().map(Archive::sha256).toList());
      behind.assertSound();
    }
  }

  @Test
  void anAdapterCannotStoreAFileForASubjectThatWasErasedMeanwhile() {
    try (var archive = Archive.on(DatabaseVendor.H2)) {
      archive.receiver.answer(
          delivery -> {
            archive.commit("person.erase", "a", Map.of());
            return card(delivery);
          });

      print(archive);

      assertThat(archive.column("select name from docket_upload")).isEmpty();
      assertThat(archive.storedDigests()).isEmpty();
    }
  }

  @Test
  void bytesThatArriveAfterTheirErasureAreDeleted() {
    var store = new MapStore();
    try (var archive = Archive.on(DatabaseVendor.H2, store)) {
      archive.receiver.answer(FileRaceTest::card);
      store.beforePut = () -> archive.commit("person.erase", "a", Map.of());

      print(archive);

      assertThat(archive.column("select name from docket_upload")).isEmpty();
      assertThat(store.held).doesNotContainKey(sha256("card"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRecordThatWasIndexedAfterAnErasureBeganDoesNotKeepItsOwnFile(DatabaseVendor vendor) {
    var store = new MapStore();
    try (var archive = Archive.on(vendor, store)) {
      Engine engine = archive.docket.engine();
      String handle = archive.upload("a", "face");
      CurrentIndex begun = caughtUp(archive);
      archive.commit("person.create", "a", Map.of("photo", handle));
      caughtUp(archive);
      var collector = new ContentCollector(engine.live(), engine.batch(), store);
      var uncited = Map.of(sha256("face"), Set.of(begun.position() + 1));
      engine
          .writer()
          .handle(
              Collect.class,
              command -> {
                collector.collect(command.tenant(), Set.of(handle), uncited, begun);
                return true;
              });

      engine.writer().send(new Collect("t")).join();

      assertThat(store.held).isEmpty();
    }
  }

  private static CurrentIndex caughtUp(Archive archive) {
    AsyncReadModelRunner runner = archive.docket.asyncModels();
    RecordIndex index =
        runner.models().stream()
            .filter(RecordIndex.class::isInstance)
            .map(RecordIndex.class::cast)
            .findFirst()
            .orElseThrow();
    return CurrentIndex.of(archive.docket.engine().store(), runner, index, ProgressListener.NONE);
  }

  private static CompletableFuture<Void> expireOnAnotherThread(Archive archive) {
    archive.clock.set(archive.clock.instant().plus(PAST_EXPIRY));
    return CompletableFuture.runAsync(archive.docket::deliverDue, work -> new Thread(work).start());
  }

  private static void print(Archive archive) {
    archive.commit("person.create", "a", Map.of("name", "Quokka"));
    archive.commit("person.print", "a", Map.of());
    archive.docket.deliverDue();
    assertThat(archive.export()).contains("erasure.completed");
  }

  private static Outcome card(Delivery delivery) {
    String file = delivery.files().store("quokka.txt", "text/plain", stream("card"));
    return new Outcome.Delivered(Json.object().put("file", file));
  }
}
