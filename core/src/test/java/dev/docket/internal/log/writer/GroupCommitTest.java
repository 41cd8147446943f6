package dev.docket.internal.log.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.docket.internal.log.writer.BatchStore.CommitUnknownException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The writer's loop, on a store whose commits end when and how the test says. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GroupCommitTest {
  private enum End {
    DURABLE,
    ROLLED_BACK,
    UNKNOWN,
    OUT_OF_MEMORY
  }

  private record Say(String tenant, String word) implements WriterCommand<String> {
    @Override
    public boolean maySpeculate() {
      return true;
    }
  }

  /** A commit that has begun. */
  private record Attempt(List<String> words, CompletableFuture<End> end) {}

  private final BlockingQueue<Attempt> attempts = new LinkedBlockingQueue<>();
  private final BlockingQueue<String> handled = new LinkedBlockingQueue<>();
  private volatile Consumer<String> whileDeciding = word -> {};
  private final Scripted store = new Scripted();
  private final Sequencer sequencer = new Sequencer(store, 100);
  private final WriterGateway writer = new WriterGateway(sequencer);

  @BeforeEach
  void start() {
    writer.handle(
        Say.class,
        say -> {
          store.words.add(say.word());
          handled.add(say.word());
          whileDeciding.accept(say.word());
          return say.word();
        });
    sequencer.start();
  }

  @AfterEach
  @Timeout(10)
  void stop() {
    sequencer.close();
  }

  @Test
  void aWriterThatMustLookFirstTakesAllThatCameDuringTheLastCommit() throws Exception {
    store.sound = false;
    say("a");
    Attempt first = next("a");
    say("b");
    while (sequencer.queueDepth() > 0) {
      Thread.sleep(1);
    }
    say("c");
    say("d");
    first.end().complete(End.DURABLE);
    next("b", "c", "d").end().complete(End.DURABLE);
  }

  @Test
  void aBatchDecidedAheadIsNeverSentAfterOneThatRolledBack() throws Exception {
    var a = say("a");
    Attempt first = next("a");
    var b = sayAndAwaitHandling("b");
    first.end().complete(End.ROLLED_BACK);
    next("a").end().complete(End.DURABLE);
    next("b").end().complete(End.DURABLE);
    assertThat(List.of(a.join(), b.join())).containsExactly("a", "b");
  }

  @Test
  void aBatchWhoseFateIsUnknownIsRefusedAndTheNextIsDecidedAfresh() throws Exception {
    var a = say("a");
    Attempt first = next("a");
    var b = sayAndAwaitHandling("b");
    first.end().complete(End.UNKNOWN);
    next("b").end().complete(End.DURABLE);
    assertThatThrownBy(a::join).hasMessageContaining("unavailable");
    assertThat(b.join()).isEqualTo("b");
    assertThat(handled).containsExactly("b");
  }

  @Test
  void closingWaitsForBothBatchesAndTheWriterIsBusyUntilThen() throws Exception {
    var a = say("a");
    Attempt first = next("a");
    var b = sayAndAwaitHandling("b");
    var closed = CompletableFuture.runAsync(sequencer::close);
    first.end().complete(End.DURABLE);
    Attempt second = next("b");
    assertThat(a.join()).isEqualTo("a");
    assertThat(sequencer.busyFor()).isPositive();
    assertThat(List.of(b, closed)).noneMatch(CompletableFuture::isDone);
    second.end().complete(End.DURABLE);
    closed.join();
    assertThat(b).isCompletedWithValue("b");
    assertThat(sequencer.busyFor()).isZero();
  }

  @Test
  void aCallbackThatWaitsForAnotherCommandStopsNothing() throws Exception {
    var both = say("a").thenApply(a -> a + say("b").join());
    next("a").end().complete(End.DURABLE);
    next("b").end().complete(End.DURABLE);
    assertThat(both.join()).isEqualTo("ab");
  }

  @Test
  void aCallbackMayWaitForAnAnswerThatIsBehindItInItsOwnBatch() throws Exception {
    Attempt first = holdTheWriter();
    var a = say("a");
    var b = say("b");
    var both = a.thenApply(word -> word + b.join());
    first.end().complete(End.DURABLE);
    next("a", "b").end().complete(End.DURABLE);
    assertThat(both.get(30, TimeUnit.SECONDS)).isEqualTo("ab");
  }

  @Test
  void aCommandSentFromTheWritersOwnThreadFailsAtOnce() throws Exception {
    var inner = new CompletableFuture<Throwable>();
    whileDeciding = word -> inner.complete(catchThrowable(() -> say("inner").join()));
    var outer = say("outer");
    next("outer").end().complete(End.DURABLE);
    assertThat(outer.join()).isEqualTo("outer");
    assertThat(inner.join()).hasMessageContaining("the writer's own thread");
  }

  @Test
  void whenTheWriterDiesEveryCommandFails() throws Exception {
    Attempt first = holdTheWriter();
    var queued = List.of(say("a"), writer.send(new Say("other", "b")));
    store.afterFailure =
        () -> {
          throw new LinkageError();
        };
    first.end().complete(End.ROLLED_BACK);
    for (var answer : queued) {
      assertThatThrownBy(answer::join).hasMessageContaining("unavailable");
    }
    assertThat(sequencer.isRunning()).isFalse();
    assertThatThrownBy(say("late")::join).hasMessageContaining("writer has stopped");
  }

  @Test
  void aCommitThatRunsOutOfMemoryIsInDoubtAndTheWriterGoesOn() throws Exception {
    var a = say("a");
    next("a").end().complete(End.OUT_OF_MEMORY);
    assertThatThrownBy(a::join).hasMessageContaining("unavailable");
    var b = say("b");
    next("b").end().complete(End.DURABLE);
    assertThat(b.join()).isEqualTo("b");
  }

  @Test
  void theWriterOutlastsRunningOutOfMemoryWhileItRecovers() throws Exception {
    var failures = new AtomicInteger(2);
    store.afterFailure =
        () -> {
          if (failures.getAndDecrement() > 0) {
            throw new OutOfMemoryError();
          }
        };
    var a = say("a");
    next("a").end().complete(End.ROLLED_BACK);
    assertThatThrownBy(a::join).hasMessageContaining("unavailable");
    var b = say("b");
    next("b").end().complete(End.DURABLE);
    assertThat(b.join()).isEqualTo("b");
  }

  @Test
  void aBatchEndsOnceItsEventsAreLarge() throws Exception {
    String large = "x".repeat((int) Batch.MAX_BYTES);
    Attempt first = holdTheWriter();
    List.of(large, "a", "b").forEach(this::say);
    first.end().complete(End.DURABLE);
    next(large).end().complete(End.DURABLE);
    next("a", "b").end().complete(End.DURABLE);
  }

  @Test
  void anotherTenantWaitsOnlyForTheCostlyDecisionUnderWay() throws Exception {
    Attempt first = holdTheWriter();
    whileDeciding =
        word -> {
          if (word.equals("costly1")) {
            CompletableFuture.runAsync(() -> writer.send(new Say("quiet", "cheap"))).join();
            for (long end = System.nanoTime() + 100_000_000; System.nanoTime() < end; ) {
              LockSupport.parkNanos(1_000_000);
            }
          }
        };
    List.of("costly1", "costly2").forEach(this::say);
    first.end().complete(End.DURABLE);
    next("costly1").end().complete(End.DURABLE);
    next("cheap").end().complete(End.DURABLE);
    next("costly2").end().complete(End.DURABLE);
  }

  /** Until this commit ends, the writer decides nothing more. */
  private Attempt holdTheWriter() throws InterruptedException {
    store.sound = false;
    say("first");
    return next("first");
  }

  private CompletableFuture<String> say(String word) {
    return writer.send(new Say("t", word));
  }

  private CompletableFuture<String> sayAndAwaitHandling(String word) throws InterruptedException {
    handled.clear();
    var answer = say(word);
    assertThat(handled.take()).isEqualTo(word);
    return answer;
  }

  private Attempt next(String... words) throws InterruptedException {
    Attempt attempt = attempts.take();
    assertThat(attempt.words()).containsExactly(words);
    return attempt;
  }

  private final class Scripted implements BatchStore {
    volatile boolean sound = true;
    volatile Runnable afterFailure = () -> {};
    List<String> words;
    private boolean warm;

    @Override
    public void begin() {
      words = new ArrayList<>();
      warm = true;
    }

    @Override
    public boolean maySpeculate() {
      return sound && warm;
    }

    @Override
    public void beginSpeculatively(BooleanSupplier awaitPrevious) {
      words = new ArrayList<>();
    }

    @Override
    public long position() {
      return 0;
    }

    @Override
    public long bytes() {
      return words.stream().mapToLong(String::length).sum();
    }

    @Override
    public Commit seal() {
      var attempt = new Attempt(words, new CompletableFuture<>());
      return new Commit() {
        @Override
        public boolean attempt() {
          attempts.add(attempt);
          if (attempt.end().join() == End.OUT_OF_MEMORY) {
            throw new OutOfMemoryError();
          }
          return attempt.end().join() == End.DURABLE;
        }

        @Override
        public void resolve() {
          var lost = new IllegalStateException("Lost");
          throw attempt.end().join() == End.UNKNOWN ? new CommitUnknownException(lost) : lost;
        }
      };
    }

    @Override
    public RuntimeException abandon(RuntimeException failure) {
      warm = false;
      afterFailure.run();
      return failure;
    }
  }
}
