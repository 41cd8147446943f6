package dev.docket.bench;

import dev.docket.internal.deployment.IdLayout;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.store.SampleBlocks;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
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
 * decision, JSON, hashing or compression. One thread commits whatever is waiting as one batch. Like
 * Docket, it merges the accounts' postings, and writes their rows of state and their snapshots, at
 * longer intervals. Each block repeats one that Docket made of as many real transfers.
 */
final class RawJdbcLedger implements BenchmarkLedger {
  private static final int EVENTS_PER_TRANSFER = 5;
  private static final int SAMPLE_PAIRS = 16;
  private static final int STREAM_KEY_BYTES = 15;
  private static final Duration WRITE_BEHIND = Duration.ofSeconds(1);
  private static final int TRANSFERS_PER_SNAPSHOT = 15_000;
  private static final int TAIL_ROWS = 512;
  private static final int TAIL_POSTING_BYTES = STREAM_KEY_BYTES + 2;
  private static final int MERGED_POSTING_BYTES = 4;
  private static final int SNAPSHOT_BYTES = 90;

  /** Stands for a reader that needs the rows of state. */
  private static final int READER = -1;

  private record Waiting(int from, int to, CompletableFuture<Void> done) {}

  private final BlockingQueue<Waiting> queue = new LinkedBlockingQueue<>();
  private final Thread writer = new Thread(this::run, "floor-writer");
  private final String url;

  /** Real blocks of one transfer, of two, and so on up to a full one. */
  private final List<SampleBlocks.Block> blocks;

  private final String receipts;
  private final String accounts;
  private final String balance;
  private final String customers;
  private final String holdings;
  private final byte[][] accountKeys = new byte[ACCOUNTS][];
  private final long[] cents = new long[ACCOUNTS];
  private final long[] versions = new long[ACCOUNTS];
  private long position;
  private final Set<Integer> unwritten = new HashSet<>();
  private final Set<Integer> unsnapshotted = new HashSet<>();
  private final int[] postingsInTail = new int[ACCOUNTS];
  private int tailRows;
  private long tailStart;
  private long behindSinceNanos;
  private int sinceSnapshots;

  RawJdbcLedger(String url) {
    this.url = url + "&reWriteBatchedInserts=true";
    Arrays.fill(cents, OPENING_CENTS);
    Arrays.fill(versions, 2);
    try (DocketLedger real = DocketLedger.seeded(url)) {
      ReadStore store = real.docket().engine().store();
      long seeded = store.tail().position();
      for (int n = 0; n < 2 * SAMPLE_PAIRS; n++) { // Each pair pays one way, and later the other.
        position =
            real.send(n, (n + SAMPLE_PAIRS) % (2 * SAMPLE_PAIRS), UUID.randomUUID().toString())
                .position();
        versions[n] = 4;
      }
      blocks =
          SampleBlocks.of(
              store.read(snapshot -> snapshot.log().page(seeded, position, Set.of())),
              EVENTS_PER_TRANSFER);
      ReadModelCatalog catalog = store.read(ReadSnapshot::catalog);
      IdLayout.EntityIds account = catalog.program().layout().entities().get("bank.account");
      IdLayout.EntityIds customer = catalog.program().layout().entities().get("crm.customer");
      receipts = catalog.version(ReceiptIndex.MODEL).name("receipt");
      accounts = catalog.version(InstanceReadModel.MODEL).name("e" + account.id());
      customers = catalog.version(InstanceReadModel.MODEL).name("e" + customer.id());
      balance = "f" + account.fields().get("balance").id();
      holdings = "f" + customer.fields().get("holdings").id();
    }
    Arrays.setAll(accountKeys, n -> random(STREAM_KEY_BYTES));
    Arrays.stream(accountKeys).forEach(key -> key[0] &= Byte.MAX_VALUE);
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

  private void write(Connection connection, List<Waiting> waiting) throws SQLException {
    List<Waiting> batch = waiting.stream().filter(each -> each.from() != READER).toList();
    behindSinceNanos = unwritten.isEmpty() ? System.nanoTime() : behindSinceNanos;
    try (var block =
            connection.prepareStatement(
                "insert into docket_block (position, events, size, types, link, data) values (?, ?, ?, ?, ?, ?)");
        var stream =
            connection.prepareStatement(
                "insert into docket_stream (stream, sequence, position, packed) values (?, ?, ?, ?)");
        var tail =
            connection.prepareStatement(
                "delete from docket_stream where stream = '' and sequence >= ? and sequence <= ?");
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
        var snapshot =
            connection.prepareStatement(
                "insert into docket_snapshot values (?, ?, 'instance.snapshot', 1, ?) on conflict (stream)"
                    + " do update set sequence = excluded.sequence, payload = excluded.payload");
        var head =
            connection.prepareStatement(
                "update docket_head set position = ?, link = ? where id = 1")) {

      for (int first = 0; first < batch.size(); first += blocks.size()) {
        List<Waiting> transfers =
            batch.subList(first, Math.min(batch.size(), first + blocks.size()));
        SampleBlocks.Block like = blocks.get(transfers.size() - 1);
        position += like.events();
        add(block, position, like.events(), like.size(), like.types(), like.link(), like.data());
        Set<Integer> indexed = new HashSet<>();
        for (Waiting transfer : transfers) {
          add(stream, recordKey(), 0L, position, null);
          add(receipt, random(32), position);
          for (int n : List.of(transfer.from(), transfer.to())) {
            postingsInTail[n] += indexed.add(n) ? 1 : 0;
            versions[n]++;
          }
          cents[transfer.from()] -= 100;
          cents[transfer.to()] += 100;
        }
        add(stream, new byte[0], position, position, random(TAIL_POSTING_BYTES * indexed.size()));
        tailStart = tailRows++ == 0 ? position : tailStart;
        unwritten.addAll(indexed);
        unsnapshotted.addAll(indexed);
      }
      if (tailRows >= TAIL_ROWS) {
        for (int n = 0; n < ACCOUNTS; n++) {
          if (postingsInTail[n] > 0) {
            byte[] earlier = random(MERGED_POSTING_BYTES * (postingsInTail[n] - 1));
            add(stream, accountKeys[n], versions[n], position, earlier);
          }
        }
        add(tail, tailStart, position);
        Arrays.fill(postingsInTail, 0);
        tailRows = 0;
      }
      if (batch.size() < waiting.size()
          || System.nanoTime() - behindSinceNanos > WRITE_BEHIND.toNanos()) {
        for (int n : unwritten) {
          add(account, BigDecimal.valueOf(cents[n], 2), versions[n], BenchmarkLedger.account(n));
          add(customer, BigDecimal.valueOf(cents[n], 2), BenchmarkLedger.owner(n));
        }
        unwritten.clear();
      }
      sinceSnapshots += batch.size();
      if (sinceSnapshots >= TRANSFERS_PER_SNAPSHOT) {
        for (int n : unsnapshotted) {
          add(snapshot, "instance/bench/1/a" + n, versions[n], random(SNAPSHOT_BYTES));
        }
        unsnapshotted.clear();
        sinceSnapshots = 0;
      }
      add(head, position, blocks.get(0).link());
      for (PreparedStatement statement :
          List.of(block, stream, tail, receipt, account, customer, snapshot, head)) {
        statement.executeBatch();
      }
      connection.commit();
    }
  }

  /** It starts with a set bit and the time, as Docket's do. */
  private static byte[] recordKey() {
    long start = Long.MIN_VALUE | System.currentTimeMillis() << 16;
    return ByteBuffer.wrap(random(STREAM_KEY_BYTES)).putLong(start).array();
  }

  private static byte[] random(int length) {
    byte[] bytes = new byte[length];
    ThreadLocalRandom.current().nextBytes(bytes);
    return bytes;
  }

  private static void add(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      if (values[i] == null) {
        statement.setBytes(i + 1, null);
      } else {
        statement.setObject(i + 1, values[i]);
      }
    }
    statement.addBatch();
  }

  @Override
  public long[] balancesInCents() throws SQLException {
    transfer(READER, READER, "");
    try (Connection connection = DriverManager.getConnection(url)) {
      return balancesInCents(connection, "select id, " + balance + " from " + accounts, ACCOUNTS);
    }
  }

  static long[] balancesInCents(Connection connection, String query, int accounts)
      throws SQLException {
    long[] cents = new long[accounts];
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
