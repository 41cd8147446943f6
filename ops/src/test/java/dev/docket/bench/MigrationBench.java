package dev.docket.bench;

import static dev.docket.bench.PlainAxonAccount.require;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.jdbc.Location;
import dev.docket.query.Filter;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/** Splits a field of a million instances in a 256 MB heap, and times the writes that go on. */
final class MigrationBench {
  private static final int INSTANCES = Integer.getInteger("instances", 1_000_000);
  private static final int BATCH = 100;
  private static final int WRITERS = Integer.getInteger("writers", 4);
  private static final int MAX_REST_MS = Integer.getInteger("restMs", 40);
  private static final Actor CLERK = Actor.of("cleo", "bench", "clerk", Roles.ADMIN);
  private static final String PROGRAM =
      """
      blueprint: people
      roles: [clerk]
      modules:
        crm:
          entities:
            person:
              facets:
                identity:
                  fields:
                    visits: {type: integer, default: 0}
                    %s
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk]}
              projections:
                list: {roles: [clerk], fields: [%s]}
      """;
  private static final String SPLIT =
      """
      name: {retired: true}
                    first: {type: string, required: true, migrate: "old.name.split(' ')[0]"}
                    last: {type: string, migrate: "old.name.split(' ')[1] + '/' + string(old.visits)"}
      """;

  private MigrationBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Path work = Files.createTempDirectory("docket-bench-");
    try {
      Measurements.table(
          "Migration, 256 MB",
          "Instances",
          "Seconds",
          "Writes meanwhile",
          "Median, ms",
          "99th percentile",
          "Longest",
          "Longest in 10 s before");
      String only = System.getProperty("only", "");
      if (!only.equals("h2")) {
        fork("PostgreSQL", postgres.newDatabase(), INSTANCES);
      }
      if (!only.equals("postgres")) {
        fork("H2", work.toString(), INSTANCES / 5);
      }
    } finally {
      FileSystemUtils.deleteRecursively(work);
    }
  }

  private static void fork(String name, String store, int instances) throws Exception {
    var arguments =
        List.of(
            "-XX:+ExitOnOutOfMemoryError",
            "-Dwriters=" + WRITERS,
            "-DrestMs=" + MAX_REST_MS,
            MigrationBench.class.getName(),
            name,
            store,
            Integer.toString(instances));
    require(NotesProgram.smallJvm(arguments).inheritIO().start().waitFor() == 0, name + " failed");
  }

  public static void main(String[] arguments) throws Exception {
    ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME))
        .setLevel(ch.qos.logback.classic.Level.ERROR);
    Location store =
        arguments[0].equals("H2")
            ? Location.folder(Path.of(arguments[1]))
            : Location.url(arguments[1]);
    int instances = Integer.parseInt(arguments[2]);
    try (var docket = DocketRuntime.start(DocketSettings.of(store))) {
      docket.call(
          ApplyDeployment.of(CLERK, PROGRAM.formatted("name: {type: string}", "name"), "first"));
      Bench.note("creating " + instances + " instances");
      IntStream.range(0, instances / BATCH)
          .parallel()
          .forEach(
              batch ->
                  commit(
                      docket,
                      IntStream.range(batch * BATCH, (batch + 1) * BATCH)
                          .mapToObj(
                              n ->
                                  ActionCommand.of(
                                      "crm.person.create", "p" + n, Map.of("name", "Ann Lee" + n)))
                          .toArray(ActionCommand[]::new)));
      double[] before = whileWriting(docket, instances, () -> Thread.sleep(10_000));
      Bench.note("migrating");
      long start = System.nanoTime();
      double[] during =
          whileWriting(
              docket,
              instances,
              () ->
                  require(
                      docket
                              .call(
                                  ApplyDeployment.of(
                                      CLERK, PROGRAM.formatted(SPLIT, "first, last"), "split"))
                              .migrated()
                              .get(0)
                              .count()
                          == instances,
                      "Not every instance was migrated"));
      double seconds = (System.nanoTime() - start) / 1e9;
      require(
          docket
              .call(
                  new RunQuery(
                      CLERK, QueryRequest.of("crm.person", "list").where(Filter.eq("id", "p7"))))
              .rows()
              .get(0)
              .get("last")
              .toString()
              .startsWith("Lee7/"),
          "A value is wrong");
      int last = during.length - 1;
      Measurements.row(
          arguments[0],
          Measurements.text("%,d", instances),
          Measurements.text("%.0f", seconds),
          Measurements.text("%,d", during.length),
          Measurements.text("%.0f", during[last / 2]),
          Measurements.text("%.0f", during[last * 99 / 100]),
          Measurements.text("%.0f", during[last]),
          Measurements.text("%.0f", before[before.length - 1]));
    }
  }

  /** The sorted milliseconds of each write. Every one changes a value that the migration reads. */
  private static double[] whileWriting(DocketRuntime docket, int instances, Measurements.Work work)
      throws Exception {
    var running = new AtomicBoolean(true);
    ExecutorService threads = Executors.newCachedThreadPool();
    Callable<List<Double>> writer =
        () -> {
          List<Double> ms = new ArrayList<>();
          while (running.get()) {
            var random = ThreadLocalRandom.current();
            Thread.sleep(random.nextInt(MAX_REST_MS + 1));
            var update =
                ActionCommand.of(
                    "crm.person.update",
                    "p" + random.nextInt(instances),
                    Map.of("visits", random.nextInt(1_000_000)));
            ms.add(1e3 * Measurements.seconds(() -> commit(docket, update)));
          }
          return ms;
        };
    List<Future<List<Double>>> writers =
        IntStream.range(0, WRITERS).mapToObj(n -> threads.submit(writer)).toList();
    try {
      work.run();
    } finally {
      running.set(false);
      threads.shutdown();
    }
    List<Double> all = new ArrayList<>();
    for (Future<List<Double>> each : writers) {
      all.addAll(each.get());
    }
    return all.stream().mapToDouble(Double::doubleValue).sorted().toArray();
  }

  private static void commit(DocketRuntime docket, ActionCommand... commands) {
    require(
        docket.call(new ExecuteActions(CLERK, ActionRequest.of(commands))).error() == null,
        "A write was refused");
  }
}
