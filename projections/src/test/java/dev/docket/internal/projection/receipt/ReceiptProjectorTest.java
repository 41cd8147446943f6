package dev.docket.internal.projection.receipt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.internal.action.record.ActionReceipt;
import dev.docket.internal.log.Receipt;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.SpeculationPolicy;
import dev.docket.testing.projection.InMemoryLog;
import dev.docket.testing.projection.InMemoryStore;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jooq.exception.DataAccessException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReceiptProjectorTest {
  private final InMemoryStore store =
      new InMemoryStore(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC), List.of(ReceiptIndex.MODEL));
  private final SpeculationPolicy speculation = store.writerModels().speculation();

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void aRebuiltIndexFindsEachReceiptUnderItsOwnKey() {
    store("one");
    store("two");
    store.rebuilder().rebuild(List.of(ReceiptIndex.MODEL), ProgressListener.NONE);

    assertThat(
            store.<Optional<Receipt>>read(snapshot -> ReceiptIndex.in(snapshot).find(key("two"))))
        .contains(receipt("two"));
    assertThat(find("three")).isEmpty();
  }

  @Test
  void aSpeculativeBatchFindsARecentKey() {
    speculation.beginBatch(true);
    assertThat(find("recent")).isEmpty();
    store("recent");

    assertThat(find("recent")).contains(receipt("recent"));
    assertThat(speculation.maySpeculate()).isTrue();
  }

  @Test
  void aSpeculativeBatchThatTookAnOldKeyForFreeCannotCommit() {
    store("old");
    store.writerModels().discard();
    speculation.beginBatch(true);

    assertThat(find("old")).isEmpty();
    assertThatThrownBy(store.writerModels()::flush).isInstanceOf(DataAccessException.class);
  }

  @Test
  void findingAnOldKeySuspendsSpeculation() {
    store("old");
    store.writerModels().discard();
    speculation.beginBatch(false);
    assertThat(speculation.maySpeculate()).isTrue();

    assertThat(find("old")).contains(receipt("old"));
    assertThat(speculation.maySpeculate()).isFalse();
  }

  private void store(String key) {
    store.append(List.of(new InMemoryLog.NewEvent(stream(key), receipt(key))));
  }

  private Optional<Receipt> find(String key) {
    return ReceiptIndex.in(store.writerModels()).find(key(key));
  }

  private static ReceiptKey key(String key) {
    return receipt(key).scopedKey(stream(key));
  }

  private static StreamId stream(String key) {
    return StreamId.of("action", "t", "record-" + key);
  }

  private static Receipt receipt(String key) {
    return new ActionReceipt("ann", key, "fingerprint", "record-" + key);
  }
}
