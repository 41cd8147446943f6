package dev.docket.cli;

import dev.docket.error.RefusedException;
import dev.docket.json.Json;
import dev.docket.maintenance.Job;
import dev.docket.readmodel.Progress;
import dev.docket.runtime.Offline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Mixin;

/** The mixin for a whole log: one that this process opens, or a running server's. */
final class LogOptions {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

  @Mixin private Terminal terminal;
  @Mixin private StoreOptions store;
  @Mixin private ServerOptions server;

  boolean given() {
    return store.given() || server.given();
  }

  boolean isRemote() {
    if (store.given() && server.given()) {
      throw terminal.wrongCall("Give --url, or --data and --db, but not both.");
    }
    return server.given();
  }

  Client client() {
    return server.client();
  }

  Path data() {
    return store.data();
  }

  Offline offline() {
    store.requireLog();
    return new Offline(store.settings().location());
  }

  /** Starts a job on the server and waits for it. It goes on if this command is stopped. */
  Job runJob(String kind, Object body, Progress progress) {
    Client client = client();
    Job job = Json.MAPPER.treeToValue(client.post("/admin/jobs/" + kind, body), Job.class);
    while (job.state() == Job.State.RUNNING) {
      progress.reached(job.position(), job.head());
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
      job = Json.MAPPER.treeToValue(client.get("/admin/jobs/" + job.jobId()), Job.class);
    }
    if (job.error() != null) {
      throw new RefusedException(job.error());
    }
    return job;
  }
}
