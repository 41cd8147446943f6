package dev.docket.bench;

import dev.docket.action.ExplainRecord;
import dev.docket.api.Docket;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.bench.LoadGenerator.Load;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.Engine;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.jdbc.Location;
import dev.docket.query.Filter;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** What depends on the length of the log, and what must not. */
final class LogBench {
  private static final int EVENTS_PER_TRANSFER = 5;
  private static final int STREAM_EVENTS = 20;

  private LogBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    List<String> urls = List.of(postgres.newDatabase(), postgres.newDatabase());
    try (DocketLedger small = DocketLedger.seeded(urls.get(0));
        DocketLedger large = DocketLedger.seeded(urls.get(1))) {
      Bench.note("writing logs of 100,000 and a million events");
      var smallRunner = new LoadGenerator("Docket", small);
      fill(smallRunner, 100_000);
      var loadGenerator = new LoadGenerator("Docket", large);
      fill(loadGenerator, 750_000);
      double executePerSecond = fill(loadGenerator, 1_000_000).perSecond();
      postgres.checkpoint();
      bulk(postgres, small, smallRunner, executePerSecond);
      long bytes =
          large
              .docket()
              .engine()
              .store()
              .read(
                  snapshot ->
                      snapshot
                          .sql()
                          .fetchOne("select pg_database_size(current_database())")
                          .get(0, Long.class));
      Measurements.row(
          "Bytes stored for each transfer, with indexes",
          Measurements.text("%,d", bytes / loadGenerator.transfers()),
          "",
          "");
      Measurements.table("Measure", "100,000 events", "A million", "Ratio");
      flat(small, large);
      System.gc();
      Runtime heap = Runtime.getRuntime();
      Measurements.row(
          "Live heap of both nodes together",
          "",
          (heap.totalMemory() - heap.freeMemory()) / 1_000_000 + " MB",
          "");
    }
    Measurements.compare(
        "Opening the log, in a warm process", 1, () -> open(urls.get(0)), () -> open(urls.get(1)));
  }

  private static LoadGenerator.Round fill(LoadGenerator loadGenerator, long events)
      throws Exception {
    return loadGenerator.run(
        Load.SPREAD, () -> loadGenerator.transfers() * EVENTS_PER_TRANSFER < events);
  }

  private static void bulk(
      LocalPostgres postgres,
      DocketLedger ledger,
      LoadGenerator loadGenerator,
      double executePerSecond)
      throws Exception {
    Engine engine = ledger.docket().engine();
    long events = engine.store().tail().position();
    var rebuild = new Measurements();
    var reset = new Measurements();
    var replay = new Measurements();
    var peer = new PlainAxonLedger(postgres.newDatabase());
    try (var peerRunner = new LoadGenerator("peer", peer)) {
      peerRunner.run(Load.SPREAD, () -> peerRunner.transfers() < 10_000);
      for (int round = 1; round <= Measurements.ROUNDS; round++) {
        Bench.note("rebuild and replay, round " + round);
        rebuild.add(
            events
                / Measurements.seconds(
                    () ->
                        engine.rebuilder().rebuild(engine.live().models(), ProgressListener.NONE)));
        loadGenerator.checkBalances();
        var count = new AtomicLong();
        double seconds = Measurements.seconds(() -> count.set(peer.resetProcessor()));
        reset.add(count.get() / seconds);
        peerRunner.checkBalances();
        seconds = Measurements.seconds(() -> count.set(replay(ledger.docket())));
        replay.add(count.get() / seconds);
      }
    }
    Measurements.table("Measure", "Docket", "Against", "Ratio");
    Measurements.row(
        "Rebuild, events a second",
        rebuild.spread("%,.0f"),
        reset.spread("%,.0f") + ", the peer's reset",
        Measurements.text("%.1f×", rebuild.median() / reset.median()));
    Measurements.row(
        "Full replay, records a second",
        replay.spread("%,.0f"),
        Measurements.text("%,.0f, executing", executePerSecond),
        Measurements.text("%.1f×", replay.median() / executePerSecond));
  }

  private static long replay(Docket docket) {
    ReplayReport report = docket.call(ReplayRecords.all(DocketLedger.AUDITOR));
    PlainAxonAccount.require(report.identical() == report.replayed(), "A record diverged");
    return report.replayed();
  }

  private static void flat(DocketLedger small, DocketLedger large) throws Exception {
    var random = new Random(1);
    Function<DocketLedger, Measurements.Work> execute =
        ledger ->
            () -> {
              int from = random.nextInt(BenchmarkLedger.ACCOUNTS - 1);
              ledger.send(from, from + 1, UUID.randomUUID().toString());
            };
    Measurements.compare("Execute", 400, execute.apply(small), execute.apply(large));
    Measurements.compare(
        "Explain", 400, explain(small.docket(), random), explain(large.docket(), random));
    Measurements.compare(
        "Reading %d events of an account's stream".formatted(STREAM_EVENTS),
        100,
        readStream(small.docket(), random),
        readStream(large.docket(), random));
    var serial = new AtomicInteger();
    // No question is asked twice, so none is answered from the cache.
    Function<DocketLedger, Measurements.Work> query =
        ledger ->
            () ->
                ledger
                    .docket()
                    .call(
                        new RunQuery(
                            DocketLedger.TELLER,
                            QueryRequest.of("bank.account", "list")
                                .where(
                                    Filter.and(
                                        Filter.eq(
                                            "number",
                                            "N-" + random.nextInt(BenchmarkLedger.ACCOUNTS)),
                                        Filter.not(
                                            Filter.eq("version", -serial.incrementAndGet()))))));
    Measurements.compare("Keyed query", 400, query.apply(small), query.apply(large));
  }

  /** Explains records from all over the log. */
  private static Measurements.Work explain(DocketAssembly docket, Random random) {
    List<String> records =
        docket
            .engine()
            .store()
            .read(
                snapshot ->
                    random
                        .longs(2_400, 10_000, snapshot.position())
                        .mapToObj(
                            position ->
                                StreamId.parse(
                                        snapshot
                                            .log()
                                            .at(snapshot.log().endOfUnit(position))
                                            .orElseThrow()
                                            .stream())
                                    .parts()
                                    .get(0))
                        .toList());
    Iterator<String> next = records.iterator();
    return () -> docket.call(new ExplainRecord(DocketLedger.AUDITOR, next.next()));
  }

  /** Nearly every event of an account is in another block. */
  private static Measurements.Work readStream(DocketAssembly docket, Random random) {
    ReadStore store = docket.engine().store();
    Program program = store.read(ReadSnapshot::program);
    int entity = program.codec(program.blueprint().entity("bank.account")).id();
    return () -> {
      String account = BenchmarkLedger.account(random.nextInt(BenchmarkLedger.ACCOUNTS));
      String stream =
          new InstanceStream(DocketLedger.TELLER.tenant(), entity, account).streamId().encode();
      PlainAxonAccount.require(
          !store.read(snapshot -> snapshot.log().stream(stream, 0, STREAM_EVENTS)).isEmpty(),
          "A stream is empty");
    };
  }

  private static void open(String url) {
    DocketAssembly.start(DocketSettings.of(Location.url(url))).close();
  }
}
