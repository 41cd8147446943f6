package dev.docket.bench;

import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.deployment.IdLayout;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The lower bound for Docket's transfer: the same rows written to the same tables, with no
 * decision, JSON or hashing. One thread commits whatever is waiting as one batch. Every transfer
 * repeats the payloads of one real transfer.
 */
final class RawJdbcLedger implements BenchmarkLedger {
  private record Waiting(int from, int to, CompletableFuture<Void> done) {}

  private final BlockingQueue<Waiting> queue = new LinkedBlockingQueue<>();
  private final Thread writer = new Thread(this::run, "floor-writer");
  private final String url;
  private final List<LogEntry> template;
  private final String receipts;
  private final String accounts;
  private final String balance;
  private final String customers;
  private final String holdings;
  private final String accountStream;
  private final long[] cents = new long[ACCOUNTS];
  private final long[] versions = new long[ACCOUNTS];
  private long position;

  RawJdbcLedger(String url) {
    this.url = url + "&reWriteBatchedInserts=true";
    Arrays.fill(cents, OPENING_CENTS);
    Arrays.fill(versions, 2);
    try (DocketLedger real = DocketLedger.seeded(url)) {
      real.send(0, 1, UUID.randomUUID().toString());
      position = real.send(1, 0, UUID.randomUUID().toString()).position();
      versions[0] = versions[1] = 4;
      ReadStore store = real.docket().engine().store();
      template = store.read(snapshot -> snapshot.log().page(position - 5, position, Set.of()));
      ReadModelCatalog catalog = store.read(ReadSnapshot::catalog);
      IdLayout.EntityIds account = catalog.program().layout().entities().get("bank.account");
      IdLayout.EntityIds customer = catalog.program().layout().entities().get("crm.customer");
      receipts = catalog.version(ReceiptIndex.MODEL).name("receipt");
      accounts = catalog.version(InstanceReadModel.MODEL).name("e" + account.id());
      customers = catalog.version(InstanceReadModel.MODEL).name("e" + customer.id());
      balance = "f" + account.fields().get("balance").id();
      holdings = "f" + customer.fields().get("holdings").id();
      accountStream =
          new InstanceStream(DocketLedger.TELLER.tenant(), account.id(), "").streamId().encode();
    }
    writer.setDaemon(true);
    writer.start();
  }

  @Override
  public void transfer(int from, int to, String key) {
    var waiting = new Waiting(from, to, new CompletableFuture<>());
    queue.add(waiting);
    waiting.done().join();
  }

  private void run() {
    List<Waiting> batch = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url)) {
      connection.createStatement().execute("set enable_seqscan = off; set jit = off");
      connection.setAutoCommit(false);
      while (true) {
        batch.add(queue.take());
        queue.drainTo(batch);
        write(connection, batch);
        batch.forEach(waiting -> waiting.done().complete(null));
        batch.clear();
      }
    } catch (SQLException failure) {
      queue.drainTo(batch);
      batch.forEach(waiting -> waiting.done().completeExceptionally(failure));
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private void write(Connection connection, List<Waiting> batch) throws SQLException {
    try (var events =
            connection.prepareStatement(
                "insert into docket_event values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
        var receipt = connection.prepareStatement("insert into " + receipts + " values (?, ?)");
        var account =
            connection.prepareStatement(
                "update "
                    + accounts
                    + " set "
                    + balance
                    + " = ?, version = ? where tenant = 'bench' and id = ?");
        var customer =
            connection.prepareStatement(
                "update "
                    + customers
                    + " set "
                    + holdings
                    + " = ? where tenant = 'bench' and id = ?");
        var head =
            connection.prepareStatement(
                "update docket_head set position = ?, link = ? where id = 1")) {
      Set<Integer> touched = new HashSet<>();
      for (Waiting transfer : batch) {
        String record =
            "action/bench/"
                + new UUID(
                    System.currentTimeMillis() << 16, ThreadLocalRandom.current().nextLong());
        addEvent(events, 0, record, 0);
        addEvent(
            events,
            1,
            accountStream + BenchmarkLedger.account(transfer.from()),
            versions[transfer.from()]++);
        addEvent(
            events,
            2,
            accountStream + BenchmarkLedger.account(transfer.to()),
            versions[transfer.to()]++);
        addEvent(events, 3, record, 1);
        addEvent(events, 4, record, 2);
        byte[] slot = new byte[32];
        ThreadLocalRandom.current().nextBytes(slot);
        add(receipt, slot, position);
        cents[transfer.from()] -= 100;
        cents[transfer.to()] += 100;
        touched.addAll(List.of(transfer.from(), transfer.to()));
      }
      for (int n : touched) {
        add(account, BigDecimal.valueOf(cents[n], 2), versions[n], BenchmarkLedger.account(n));
        add(customer, BigDecimal.valueOf(cents[n], 2), BenchmarkLedger.owner(n));
      }
      add(head, position, template.get(4).link());
      for (PreparedStatement statement : List.of(events, receipt, account, customer, head)) {
        statement.executeBatch();
      }
      connection.commit();
    }
  }

  private void addEvent(PreparedStatement events, int index, String stream, long sequence)
      throws SQLException {
    LogEntry like = template.get(index);
    add(
        events,
        ++position,
        stream,
        sequence,
        like.type(),
        like.revision(),
        like.tenant(),
        like.timeMicros(),
        like.metadata(),
        like.payload(),
        like.link());
  }

  private static void add(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    statement.addBatch();
  }

  @Override
  public long[] balancesInCents() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      return balancesInCents(connection, "select id, " + balance + " from " + accounts);
    }
  }

  static long[] balancesInCents(Connection connection, String query) throws SQLException {
    long[] cents = new long[ACCOUNTS];
    try (ResultSet rows = connection.createStatement().executeQuery(query)) {
      while (rows.next()) {
        cents[Integer.parseInt(rows.getString(1).substring(1))] =
            rows.getBigDecimal(2).movePointRight(2).longValueExact();
      }
    }
    return cents;
  }

  @Override
  public void close() {
    writer.interrupt();
  }
}
