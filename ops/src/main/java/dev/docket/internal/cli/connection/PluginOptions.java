package dev.docket.internal.cli.connection;

import dev.docket.internal.assembly.Plugins;
import dev.docket.internal.cli.io.Terminal;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin {@code --plugins}: adapters that this process loads itself. */
public final class PluginOptions {
  @Mixin private Terminal terminal;

  @Option(
      names = "--plugins",
      paramLabel = "DIR",
      description =
          "A folder of jars with Java functions and other adapters. Default: DOCKET_PLUGINS.")
  private @Nullable Path folder;

  /** The flag's value, if it was given. */
  public @Nullable Path folder() {
    return folder;
  }

  /** A server has its own. */
  public void refuseWith(ServerOptions server) {
    if (folder != null && server.given()) {
      throw terminal.usageError(
          "With --url the server's own adapters apply, so give no --plugins.");
    }
  }

  public List<Object> load() {
    String named = folder == null ? terminal.variable("DOCKET_PLUGINS") : folder.toString();
    return named == null || named.isBlank() ? List.of() : Plugins.load(Path.of(named));
  }
}
