package dev.docket.bench;

import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.jdbc.Location;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.WatchQuery;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.util.FileSystemUtils;

/**
 * How long a write takes, and then how long until all of a tenant's subscribers have its answer.
 */
final class LiveQueryBench implements WatchQuery.Listener {
  private static final int WRITES = 9;
  private static final QueryRequest NOTES = QueryRequest.of("desk.note", "list").limit(10);

  private final Semaphore answers = new Semaphore(0);

  private LiveQueryBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Path work = Files.createTempDirectory("docket-bench-");
    try {
      run("H2", Location.folder(work.resolve("data")), work);
      run("PostgreSQL", Location.url(postgres.newDatabase()), work);
    } finally {
      FileSystemUtils.deleteRecursively(work);
    }
  }

  private static void run(String name, Location location, Path work) throws Exception {
    try (var docket = DocketRuntime.start(DocketSettings.of(location))) {
      docket.deployFile(ProgramSource.read(NotesProgram.program(work, false)));
      Measurements.table("Subscribers, " + name, "A write, ms", "Until all have the answer, ms");
      for (int subscribers : List.of(1_000, 100, 1)) { // The largest warms the others up.
        new LiveQueryBench().measure(docket, subscribers);
      }
    }
  }

  private void measure(DocketRuntime docket, int subscribers) throws Exception {
    List<WatchQuery.Subscription> open = new ArrayList<>();
    for (int i = 0; i < subscribers; i++) {
      var actor = Actor.of("reader" + i, NotesProgram.WRITER.tenant(), "writer");
      open.add(docket.call(new WatchQuery(actor, NOTES)).subscription());
      open.get(i).start(this);
    }
    var create = NotesProgram.act(NotesProgram.WRITER, "create", null, Map.of("title", "x"));
    var writes = new Measurements();
    var delays = new Measurements();
    for (int i = 0; i < WRITES; i++) {
      writes.add(1e3 * Measurements.seconds(() -> docket.call(create)));
      delays.add(1e3 * Measurements.seconds(() -> awaitAnswers(subscribers)));
    }
    open.forEach(WatchQuery.Subscription::close);
    Measurements.row(Integer.toString(subscribers), writes.spread("%.0f"), delays.spread("%.0f"));
  }

  private void awaitAnswers(int count) throws InterruptedException {
    if (!answers.tryAcquire(count, 1, TimeUnit.MINUTES)) {
      throw new IllegalStateException("A subscriber got no answer");
    }
  }

  @Override
  public CompletableFuture<?> onAnswer(QueryRecord answer) {
    answers.release();
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void onEnd(Problem problem) {
    Bench.note(problem.message());
  }
}
