package dev.docket.bench;

import dev.docket.bench.LoadGenerator.Load;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.util.FileSystemUtils;

/**
 * Signals the writer of two server processes while clients write through the other. They send no
 * idempotency key and never retry, and each round checks that every transfer was applied once.
 */
final class TakeoverBench {
  private static final int ROUNDS = Integer.getInteger("rounds", 5);

  private enum Fault {
    TERM("SIGTERM"),
    KILL("SIGKILL"),
    STOP("SIGSTOP"),
    LOCKED("SIGSTOP, with the head locked");

    final String label;

    Fault(String label) {
      this.label = label;
    }
  }

  private final String url;
  private final Path folder;
  private final LoadGenerator load;
  private ServeProcess writer;
  private volatile ServeProcess other;

  private TakeoverBench(String url, Path folder) throws Exception {
    this.url = url;
    this.folder = folder;
    DocketLedger reader = DocketLedger.seeded(url);
    writer = new ServeProcess(url, folder);
    other = new ServeProcess(url, folder);
    load =
        new LoadGenerator(
            "The other node",
            new SpreadLedger(
                List.of((from, to, key) -> other.transfer(from, to, null)),
                reader,
                List.of(() -> writer.close(), () -> other.close())));
  }

  static void run(LocalPostgres postgres) throws Exception {
    Path folder = Files.createTempDirectory("docket-bench");
    var bench = new TakeoverBench(postgres.newDatabase(), folder);
    try (LoadGenerator load = bench.load) {
      Measurements.table("The writer gets", "The longest write, s", "The lease moves after, s");
      for (Fault fault : Fault.values()) {
        var longest = new Measurements();
        var moved = new Measurements();
        for (int round = 0; round < ROUNDS; round++) {
          load.run(Load.SPREAD, Duration.ofSeconds(2));
          bench.round(fault, longest, moved);
        }
        Measurements.row(fault.label, longest.spread("%.2f"), moved.spread("%.2f"));
      }
    }
    FileSystemUtils.deleteRecursively(folder);
  }

  private void round(Fault fault, Measurements longest, Measurements moved) throws Exception {
    if (!writer.isWriter()) {
      swap(writer); // A starved machine can move the lease too.
    }
    var going = new AtomicBoolean(true);
    var clients = new FutureTask<>(() -> load.run(Load.SPREAD, going::get));
    if (fault == Fault.LOCKED) {
      freezeWithTheLock(clients);
    } else {
      new Thread(clients).start();
      Thread.sleep(500);
      writer.signal(fault.name());
    }
    moved.add(Measurements.seconds(() -> ServeProcess.await(other::isWriter)));
    Thread.sleep(500);
    going.set(false);
    longest.add(Arrays.stream(clients.get().latenciesNanos()).max().orElseThrow() / 1e9);
    if (fault == Fault.TERM || fault == Fault.KILL) {
      writer.awaitExit();
      swap(new ServeProcess(url, folder));
    } else {
      writer.signal("CONT");
      swap(writer);
    }
  }

  /**
   * An idle writer locks first. It is stopped while it waits for the lock, and is then given it.
   */
  private void freezeWithTheLock(Runnable clients) throws Exception {
    Thread.sleep(1_200);
    try (Connection connection = DriverManager.getConnection(url)) {
      connection.setAutoCommit(false);
      connection.createStatement().execute("select 1 from docket_head for update");
      new Thread(clients).start();
      ServeProcess.await(
          () ->
              connection
                  .createStatement()
                  .executeQuery("select 1 from pg_locks where not granted")
                  .next());
      writer.signal("STOP");
    }
  }

  private void swap(ServeProcess nextOther) {
    writer = other;
    other = nextOther;
  }
}
