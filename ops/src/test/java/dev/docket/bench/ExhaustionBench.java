package dev.docket.bench;

import static dev.docket.bench.PlainAxonAccount.require;

import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.cli.Main;
import dev.docket.internal.json.Json;
import dev.docket.internal.support.Threads;
import dev.docket.jdbc.Location;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.springframework.util.FileSystemUtils;

/**
 * An application fills its heap again and again while its Docket writes to H2, and is then killed.
 * Its store must verify, and hold all that was acknowledged.
 */
final class ExhaustionBench {
  private static final int RUNS = Integer.getInteger("runs", 5);
  private static final int EXHAUSTIONS = 10;
  private static final int WRITERS = 4;
  private static final String ACKNOWLEDGED = "acknowledged ";
  private static final String HEALTH = "health ";

  private ExhaustionBench() {}

  static void run() throws Exception {
    Measurements.table(
        "H2 after " + EXHAUSTIONS + " full heaps and a kill",
        "Acknowledged",
        "Lost",
        "Verifies",
        "Before the kill");
    for (int run = 1; run <= RUNS; run++) {
      Path work = Files.createTempDirectory("docket-bench-");
      try {
        run(run, work);
      } finally {
        FileSystemUtils.deleteRecursively(work);
      }
    }
  }

  private static void run(int run, Path work) throws Exception {
    Path output = work.resolve("output");
    Process host =
        NotesProgram.smallJvm(List.of(ExhaustionBench.class.getName(), work.toString(), "" + run))
            .redirectOutput(output.toFile())
            .redirectError(work.resolve("errors").toFile())
            .start();
    host.waitFor(5, TimeUnit.MINUTES);
    host.destroyForcibly().waitFor();
    List<String> lines = Files.readAllLines(output);
    List<String> ids = after(ACKNOWLEDGED, lines);
    long lost;
    try (var docket = DocketAssembly.start(settings(work))) {
      lost = ids.stream().filter(id -> !holds(docket, id)).count();
    }
    boolean verifies =
        NotesProgram.smallJvm(
                    List.of(Main.class.getName(), "verify", "--data=" + work.resolve("data")))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start()
                .waitFor()
            == 0;
    Measurements.row(
        "Run " + run,
        "" + ids.size(),
        "" + lost,
        verifies ? "yes" : "no",
        String.join("", after(HEALTH, lines)));
    require(lost == 0 && verifies, "The store is not whole:\n" + Files.readString(output));
  }

  /** The application. */
  public static void main(String[] arguments) throws Exception {
    Path work = Path.of(arguments[0]);
    var random = new Random(Long.parseLong(arguments[1]));
    var docket = DocketAssembly.start(settings(work));
    docket.deployFile(ProgramSource.read(NotesProgram.program(work, true)));
    var numbers = new AtomicInteger();
    var acknowledged = new AtomicInteger();
    // A class whose initializer runs out of memory is lost to the JVM, so each path runs once
    // first.
    write(docket, 0, acknowledged);
    write(docket, 1, acknowledged);
    numbers.set(2);
    for (int i = 0; i < WRITERS; i++) {
      Threads.named("client")
          .newThread(
              () -> {
                while (true) {
                  write(docket, numbers.getAndIncrement(), acknowledged);
                }
              })
          .start();
    }
    for (int i = 0; i < EXHAUSTIONS; i++) {
      try {
        Thread.sleep(300 + random.nextInt(1_200));
        fillHeap(1 << (12 + random.nextInt(9)), random.nextInt(500));
      } catch (OutOfMemoryError stillFull) {
        // Running out of memory is the purpose.
      }
    }
    int before = acknowledged.get();
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(40);
    while (System.nanoTime() < end
        && (acknowledged.get() < before + 2 * WRITERS || !docket.health().ok())) {
      Thread.sleep(100);
    }
    System.out.println(
        HEALTH
            + (docket.health().ok() ? "healthy" : "unhealthy")
            + (acknowledged.get() < before + 2 * WRITERS ? ", not writing" : ", writing"));
    Runtime.getRuntime().halt(0);
  }

  private static void write(DocketAssembly docket, int number, AtomicInteger acknowledged) {
    try {
      String id = "n" + number;
      var note =
          Map.of("title", "x", "body", number % 2 == 0 ? NotesProgram.text(number) : "Short");
      if (docket
              .submit(NotesProgram.act(NotesProgram.WRITER, "create", id, note))
              .get(20, TimeUnit.SECONDS)
              .error()
          == null) {
        System.out.println(ACKNOWLEDGED + id);
        acknowledged.incrementAndGet();
      }
    } catch (Exception | Error failed) {
      LockSupport.parkNanos(20_000_000);
    }
  }

  private static void fillHeap(int blockBytes, int holdMs) throws InterruptedException {
    List<byte[]> blocks = new ArrayList<>(1 << 16);
    try {
      while (true) {
        blocks.add(new byte[blockBytes]);
      }
    } catch (OutOfMemoryError full) {
      Thread.sleep(holdMs);
      blocks.clear();
    }
  }

  private static boolean holds(DocketAssembly docket, String id) {
    var query = Json.object().put("entity", "desk.note").put("projection", "list");
    query.putArray("select").add("title");
    query.putObject("filter").put("field", "id").put("op", "eq").put("value", id);
    return docket.call(new RunQuery(NotesProgram.WRITER, QueryRequest.read(query))).total() == 1;
  }

  private static DocketSettings settings(Path work) {
    return DocketSettings.of(Location.folder(work.resolve("data")));
  }

  private static List<String> after(String prefix, List<String> lines) {
    return lines.stream()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(line.lastIndexOf(prefix) + prefix.length()))
        .toList();
  }
}
