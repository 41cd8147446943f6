package dev.docket.internal.cli.serve;

import dev.docket.internal.cli.connection.PluginOptions;
import dev.docket.internal.cli.connection.StoreOptions;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.server.Server;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Serves Docket over HTTP until it is stopped.",
    footer = {
      "%nExamples:",
      "  docket serve --data data --blueprint program.yaml",
      "  docket serve --host 0.0.0.0 --db 'jdbc:postgresql://db/docket?user=docket'"
    })
public final class ServeCommand implements Callable<Integer> {
  private static final int MAX_PORT = 65_535;

  @Mixin private Terminal terminal;
  @Mixin private PluginOptions plugins;
  @Mixin private StoreOptions store;

  @Option(names = "--port", paramLabel = "N", description = "Default: 8080. 0 takes a free one.")
  private @Nullable Integer port;

  @Option(names = "--host", paramLabel = "ADDRESS", description = "Default: 127.0.0.1.")
  private @Nullable String host;

  @Option(
      names = "--blueprint",
      paramLabel = "PATH",
      description =
          "A program's file or folder. It is deployed if it changed since the last start.")
  private @Nullable Path blueprint;

  @Option(
      names = "--workers",
      paramLabel = "FILE",
      description = "A JSON array of worker descriptors.")
  private @Nullable Path workers;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Settings, as .properties or .yaml. Flags and the environment win over it.")
  private @Nullable Path config;

  @Override
  public Integer call() throws InterruptedException {
    Server server = Server.start(settings(), config);
    Runtime.getRuntime().addShutdownHook(new Thread(server::close, "docket-shutdown"));
    terminal.note("Docket is serving at " + server.url());
    server.awaitClose();
    return ExitStatus.OK;
  }

  private Map<String, String> settings() {
    if (port != null && (port < 0 || port > MAX_PORT)) {
      throw terminal.usageError("--port must be from 0 to " + MAX_PORT + ".");
    }
    if (host != null && host.isBlank()) {
      throw terminal.usageError("--host is empty. For every address, give 0.0.0.0.");
    }
    Map<String, String> settings = new HashMap<>();
    store.addTo(settings);
    put(settings, "server.port", port);
    put(settings, "server.address", host);
    put(settings, "docket.blueprint", blueprint);
    put(settings, "docket.plugins", plugins.folder());
    put(settings, "docket.workers", workers);
    return settings;
  }

  private static void put(Map<String, String> settings, String name, @Nullable Object value) {
    if (value != null) {
      settings.put(name, value.toString());
    }
  }
}
