package dev.docket.bench;

import dev.docket.internal.json.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code ops/docket bench}. It starts a PostgreSQL of its own, and prints its figures as Markdown
 * tables.
 */
public final class Bench {
  private static final String USAGE =
      """
      Usage: ops/docket bench [--json] [PART...]
        transfer   Docket against hand-written Axon and plain JDBC, over HTTP, on H2, and with a million
                   accounts (the default; about 9 minutes); JAVA_OPTS=-Donly=peer (or setups, cold)
                   runs one, and -Daccounts=200000, -Dturns=2 (of warming up) and -Drounds=5 shorten it
        log        rebuild, replay, and costs at 100,000 events against a million
        growth     long histories, large collections and deep pages
        queries    pages and searches at a million rows (200,000 on H2) against a tenth,
                   and reports against the same SQL by hand;
                   JAVA_OPTS=-Donly=h2 (or postgres) runs one, and -Dshrink=10 a tenth of each
        survey     each feature through each interface, on a shop of 2,000 sales and of a tenth;
                   JAVA_OPTS=-Donly=h2 (or postgres) runs one, and -Dfeatures=REGEX some features
        commerce   the commerce sample from quote to cash, with and without its PDFs and mail;
                   JAVA_OPTS=-Donly=h2 (or h2-mail, postgres, postgres-mail) runs one set-up
        nodes      clients spread over two nodes against one, on the bus and over HTTP;
                   JAVA_OPTS=-Donly=bus (or direct, http) runs one, and -Dwarm=20 warms up for less
        takeover   writes through one server while the other, the writer, is stopped, killed or frozen;
                   JAVA_OPTS=-Drounds=3 runs fewer
        move       a tenant of 10,000 and of 100,000 transfers moves there and back under load;
                   JAVA_OPTS=-Dtransfers=20000 runs fewer, and -DotherNode=true moves it from a second node
        start      from launching a server to its first answer, on empty and existing stores;
                   JAVA_OPTS=-Dbaseline=other.jar compares another build, and -Drounds=3 runs fewer
        logs       four logs against one, and the cost of 16 logs and of 10,000 tenants;
                   JAVA_OPTS=-Donly=slow (or logs, tenants) runs one
        verifier   graphs at the node ceiling
        h2         the data folder during and after 200,000 transfers; JAVA_OPTS=-Dtransfers=50000 runs fewer
        load       a file of 200,000 rows, against a tenth;
                   JAVA_OPTS=-Drows=50000 runs fewer, and -Donly=h2 (or postgres) one
        admission  one client's apply against its transfer
        heap       each tool that reads the whole log, at a million events with 256 MB
        texts      1,000 texts of 900 KB from 64 clients, into a server with 256 MB;
                   JAVA_OPTS=-Donly=h2 (or h2-search, postgres, postgres-search) runs one set-up
        files      four files of 100 MB at once, against a tenth, through a server with 256 MB;
                   JAVA_OPTS=-Donly=h2 (or postgres) runs one
        exhaustion what H2 keeps when its application runs out of memory again and again
        fairness   one tenant's writes while another's spend their step budgets
        live       how soon 1, 100 and 1,000 live queries get a changed answer
        events     how soon after its commit an Axon processor handles an event
        migration  a field of a million instances is split under load (200,000 on H2), with 256 MB;
                   JAVA_OPTS=-Dinstances=50000 runs fewer, and -Donly=h2 (or postgres) one
        erasure    erasing a subject among 200,000 records (100,000 on H2) against a tenth;
                   JAVA_OPTS=-Drecords=50000 runs fewer, and -Donly=h2 (or postgres) one
        tenants    exporting and removing a tenant of 50,000 records, and of a tenth;
                   JAVA_OPTS=-Drecords=20000 runs fewer, and -Donly=h2 (or postgres) one
        lots       taking from the oldest of 100,000 lots, and lookups, against a hundredth;
                   JAVA_OPTS=-Donly=h2 (or postgres) runs one
        adopt      a database of 15,607 rows, and of ten times that, is adopted and copied;
                   JAVA_OPTS=-Donly=h2 (or postgres) runs one, and -Dscales=1,3 other multiples
        jobs       one action on 10,000 and 100,000 instances, against the same requests sent concurrently;
                 JAVA_OPTS=-Donly=h2 (or postgres) runs one
      all        every part
        --json     ends with the transfer's ratios as one line of JSON""";
  private static final List<String> PARTS =
      List.of(
          "transfer",
          "log",
          "growth",
          "queries",
          "survey",
          "commerce",
          "nodes",
          "takeover",
          "move",
          "start",
          "verifier",
          "h2",
          "load",
          "admission",
          "heap",
          "texts",
          "files",
          "exhaustion",
          "fairness",
          "live",
          "events",
          "erasure",
          "tenants",
          "lots",
          "jobs",
          "logs",
          "adopt",
          "migration");

  private Bench() {}

  public static void main(String[] arguments) throws Exception {
    Set<String> parts = new HashSet<>(List.of(arguments));
    boolean json = parts.remove("--json");
    if (parts.remove("all")) {
      parts.addAll(PARTS);
    }
    if (!PARTS.containsAll(parts)) {
      System.err.println(USAGE);
      System.exit(parts.contains("--help") ? 0 : 2);
    }
    ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME))
        .setLevel(ch.qos.logback.classic.Level.ERROR);
    try (var postgres = new LocalPostgres()) {
      System.out.println(
          Runtime.getRuntime().availableProcessors()
              + " cores, Java "
              + Runtime.version().feature()
              + ". Each figure is the median of its rounds, with the lowest and the highest.");
      Map<String, Double> ratios =
          json || parts.isEmpty() || parts.contains("transfer")
              ? TransferBench.run(postgres)
              : Map.of();
      if (parts.contains("log")) {
        LogBench.run(postgres);
      }
      if (parts.contains("growth")) {
        GrowthBench.run(postgres);
      }
      if (parts.contains("queries")) {
        QueryBench.run(postgres);
      }
      if (parts.contains("survey")) {
        SurveyBench.run(postgres);
      }
      if (parts.contains("commerce")) {
        CommerceBench.run(postgres);
      }
      if (parts.contains("nodes")) {
        NodesBench.run(postgres);
      }
      if (parts.contains("takeover")) {
        TakeoverBench.run(postgres);
      }
      if (parts.contains("move")) {
        MoveBench.run(postgres);
      }
      if (parts.contains("start")) {
        StartBench.run(postgres);
      }
      if (parts.contains("verifier")) {
        System.out.println();
        VerifierBench.main(new String[0]);
      }
      if (parts.contains("h2")) {
        H2Bench.run();
      }
      if (parts.contains("load")) {
        LoadBench.run(postgres);
      }
      if (parts.contains("admission")) {
        AdmissionBench.run(postgres);
      }
      if (parts.contains("heap")) {
        HeapBench.run(postgres);
      }
      if (parts.contains("texts")) {
        TextsBench.run(postgres);
      }
      if (parts.contains("files")) {
        FilesBench.run(postgres);
      }
      if (parts.contains("exhaustion")) {
        ExhaustionBench.run();
      }
      if (parts.contains("adopt")) {
        AdoptBench.run(postgres);
      }
      if (parts.contains("fairness")) {
        FairnessBench.run(postgres);
      }
      if (parts.contains("live")) {
        LiveQueryBench.run(postgres);
      }
      if (parts.contains("events")) {
        EventDelayBench.run(postgres);
      }
      if (parts.contains("migration")) {
        MigrationBench.run(postgres);
      }
      if (parts.contains("lots")) {
        LotsBench.run(postgres);
      }
      if (parts.contains("erasure")) {
        ErasureBench.run(postgres);
      }
      if (parts.contains("logs")) {
        LogsBench.run(postgres);
      }
      if (parts.contains("tenants")) {
        TenantBench.run(postgres);
      }
      if (parts.contains("jobs")) {
        JobBench.run(postgres);
      }
      if (json) {
        System.out.println(Json.text(Map.of("ratios", ratios)));
      }
    }
    System.exit(0);
  }

  static void note(String progress) {
    System.err.println("bench: " + progress);
  }
}
