package dev.docket.bench;

import dev.docket.bench.BenchmarkLedger.Transfer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Puts a ledger under load, and keeps its own balances to check the ledger's against. */
final class LoadGenerator implements AutoCloseable {
  /**
   * Who pays whom, and how many at once. Each client waits for its answer before it sends again.
   */
  enum Load {
    SPREAD(32, "32 clients over 1,000 accounts"),
    HOT(32, "32 clients paying one account"),
    SINGLE(1, "1 client"),
    COLD(32, "32 clients, far past the caches");

    final int clients;
    final String label;

    Load(int clients, String label) {
      this.clients = clients;
      this.label = label;
    }
  }

  record Round(double perSecond, long[] latenciesNanos) {}

  final String name;
  private final BenchmarkLedger system;
  private final AtomicLongArray moved;
  private final SplittableRandom seeds = new SplittableRandom(1);
  private final AtomicLong transfers = new AtomicLong();

  LoadGenerator(String name, BenchmarkLedger system) {
    this.name = name;
    this.system = system;
    moved = new AtomicLongArray(system.accounts());
  }

  Duration spentCommitting() {
    return system.spentCommitting();
  }

  long transfers() {
    return transfers.get();
  }

  Round run(Load load, Duration length) throws Exception {
    return run(load, during(length));
  }

  /** Runs while the condition holds, then checks every balance. */
  Round run(Load load, BooleanSupplier more) throws Exception {
    Round round = runUnchecked(load, more);
    checkBalances();
    return round;
  }

  /** For a round of many, after the last of which the balances are checked. */
  Round runUnchecked(Load load, Duration length) throws Exception {
    return runUnchecked(load, during(length));
  }

  private static BooleanSupplier during(Duration length) {
    long deadline = System.nanoTime() + length.toNanos();
    return () -> System.nanoTime() - deadline < 0;
  }

  private Round runUnchecked(Load load, BooleanSupplier more) throws Exception {
    List<TimedClient> clients =
        Stream.generate(() -> new TimedClient(load, more)).limit(load.clients).toList();
    long start = System.nanoTime();
    system.serve(clients);
    double seconds = (System.nanoTime() - start) / 1e9;
    long[] all = clients.stream().flatMapToLong(client -> client.latencies.build()).toArray();
    return new Round(all.length / seconds, all);
  }

  void checkBalances() throws Exception {
    long[] expected =
        IntStream.range(0, moved.length())
            .mapToLong(account -> BenchmarkLedger.OPENING_CENTS + 100 * moved.get(account))
            .toArray();
    if (!Arrays.equals(system.balancesInCents(), expected)) {
      throw new IllegalStateException(
          name + " has other balances than its acknowledged transfers give");
    }
  }

  private final class TimedClient implements BenchmarkLedger.Client {
    final LongStream.Builder latencies = LongStream.builder();
    private final SplittableRandom random = seeds.split();
    private final Load load;
    private final BooleanSupplier more;
    private Transfer last;
    private long sentNanos;

    TimedClient(Load load, BooleanSupplier more) {
      this.load = load;
      this.more = more;
    }

    @Override
    public Transfer next() {
      if (last != null) {
        latencies.add(System.nanoTime() - sentNanos);
        moved.decrementAndGet(last.from());
        moved.incrementAndGet(last.to());
        transfers.incrementAndGet();
      }
      if (!more.getAsBoolean()) {
        return null;
      }
      int to = load == Load.HOT ? 0 : random.nextInt(moved.length());
      int from = (to + 1 + random.nextInt(moved.length() - 1)) % moved.length();
      last = new Transfer(from, to, new UUID(random.nextLong(), random.nextLong()).toString());
      sentNanos = System.nanoTime();
      return last;
    }
  }

  @Override
  public void close() {
    system.close();
  }
}
