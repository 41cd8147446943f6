package dev.docket.bench;

import java.time.Duration;

/** A system under test that keeps a ledger of accounts, each with its own owner. */
interface BenchmarkLedger extends AutoCloseable {
  int ACCOUNTS = 1_000;
  long OPENING_CENTS = 100_000_000;

  /** Moves 1.00, and returns once that is durable. */
  void transfer(int from, int to, String key) throws Exception;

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
