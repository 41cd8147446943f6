package dev.docket.internal.cli.maintenance;

import dev.docket.error.RefusedException;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.cli.connection.PluginOptions;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.connection.StoreOptions;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.maintenance.Job;
import dev.docket.proof.Finding;
import dev.docket.proof.Verification;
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
      throw terminal.usageError("Give --url, or --data and --db, but not both.");
    }
    return server.given();
  }

  boolean isRemote(PluginOptions plugins) {
    plugins.refuseWith(server);
    return isRemote();
  }

  ServerClient client() {
    return server.client();
  }

  Path data() {
    return store.data();
  }

  OfflineMaintenance offline() {
    store.requireLog();
    return new OfflineMaintenance(store.settings().location());
  }

  /** For a command that reads documents and files too. */
  OfflineMaintenance offline(PluginOptions plugins) {
    store.requireLog();
    return store.offline(plugins);
  }

  /** The log does not say which evidence store it was written with. */
  void suggestPlugins(Verification failed) {
    if (!server.given()
        && failed.findings().stream().anyMatch(found -> found.kind() == Finding.Kind.EVIDENCE)) {
      terminal.note(
          "If the server has an evidence store of its own, give its --plugins or its --url.");
    }
  }

  /** Starts a job on the server and waits for it. It goes on if this command is stopped. */
  Job runJob(String kind, Object body, ProgressListener progress) {
    ServerClient client = client();
    Job job = client.post("/admin/jobs/" + kind, body, Job.class);
    while (job.state() == Job.State.RUNNING) {
      progress.reached(job.position(), job.head());
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
      job = client.get("/admin/jobs/" + job.jobId(), Job.class);
    }
    if (job.error() != null) {
      throw new RefusedException(job.error());
    }
    return job;
  }
}
