package dev.docket.bench;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A system under test that keeps a ledger of accounts, each with its own owner. */
interface BenchmarkLedger extends AutoCloseable {
  int ACCOUNTS = 1_000;
  long OPENING_CENTS = 100_000_000;

  record Transfer(int from, int to, String key) {}

  /** Asks for one transfer after another. */
  interface Client {
    /** Null once it has no more. Each call but the first says that the last one is durable. */
    Transfer next();
  }

  /** Moves 1.00, and returns once that is durable. */
  void transfer(int from, int to, String key) throws Exception;

  /** Serves the clients side by side, each on a thread, until none has more. */
  default void serve(List<? extends Client> clients) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(clients.size());
    try {
      List<Callable<Void>> jobs =
          clients.stream().<Callable<Void>>map(client -> () -> serve(client)).toList();
      for (Future<Void> job : threads.invokeAll(jobs)) {
        job.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private Void serve(Client client) throws Exception {
    for (Transfer next = client.next(); next != null; next = client.next()) {
      transfer(next.from(), next.to(), next.key());
    }
    return null;
  }

  default int accounts() {
    return ACCOUNTS;
  }

  /** From the read model, by account. */
  long[] balancesInCents() throws Exception;

  /** The time that it has spent in commits, if they run one at a time. Otherwise zero. */
  default Duration spentCommitting() {
    return Duration.ZERO;
  }

  @Override
  void close();

  static String account(int number) {
    return "a" + number;
  }

  static String owner(int number) {
    return "c" + number;
  }
}
