package dev.docket.internal.cli.maintenance;

import dev.docket.internal.assembly.DocketAssembly;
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
import dev.docket.runtime.DocketSettings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin for whole logs: those that this process opens, or a running server's. */
final class LogOptions {

  @Mixin private Terminal terminal;
  @Mixin private StoreOptions store;
  @Mixin private ServerOptions server;

  @Option(
      names = "--log",
      paramLabel = "NAME",
      description = "Only this one of several logs. It does not go with --url.")
  private @Nullable String only;

  boolean given() {
    return store.given() || server.given() || only != null;
  }

  boolean isRemote() {
    if (store.given() && server.given()) {
      throw terminal.usageError("Give --url, or --data and --db, but not both.");
    }
    if (only != null && server.given()) {
      throw terminal.usageError(
          "A server covers all of its logs, so --log needs --db in place of --url.");
    }
    return server.given();
  }

  boolean isRemote(PluginOptions plugins) {
    plugins.refuseWith(server);
    return isRemote();
  }

  DocketAssembly open(PluginOptions plugins) {
    return store.openExisting(plugins);
  }

  ServerClient client() {
    return server.client();
  }

  Path data() {
    return store.data();
  }

  OfflineMaintenance offline() {
    requireLog();
    return OfflineMaintenance.of(store.settings(), only);
  }

  /** For a command that reads documents and files too. */
  OfflineMaintenance offline(PluginOptions plugins) {
    requireLog();
    return store.offline(plugins, only);
  }

  private void requireLog() {
    if (only == null || only.equals(DocketSettings.MAIN_LOG)) {
      store.requireLog();
    }
  }

  /** The log does not say which evidence store it was written with. */
  void suggestPlugins(Verification failed) {
    if (!server.given()
        && failed.findings().stream().anyMatch(found -> found.kind() == Finding.Kind.EVIDENCE)) {
      terminal.note(
          "If the server has an evidence store of its own, give its --plugins or its --url.");
    }
  }

  Job runJob(String kind, Object body, ProgressListener progress) {
    return client().runJob(kind, body, progress);
  }
}
