package dev.docket.internal.cli.connection;

import dev.docket.internal.cli.io.Terminal;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin {@code --url}: a running server. */
public final class ServerOptions {
  @Mixin private Terminal terminal;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "A running server. The token comes from DOCKET_TOKEN.")
  private @Nullable URI url;

  public boolean given() {
    return url != null;
  }

  /** Ends the command as a wrong call unless there are a URL and a token. */
  public ServerClient client() {
    URI url = this.url == null ? fromEnvironment() : this.url;
    if (url == null
        || url.getHost() == null
        || !String.valueOf(url.getScheme()).matches("https?")
        || url.getRawUserInfo() != null
        || url.getRawQuery() != null
        || url.getRawFragment() != null) {
      throw terminal.usageError("Give --url, or set DOCKET_URL, as in http://127.0.0.1:8080.");
    }
    String token = terminal.variable("DOCKET_TOKEN");
    if (token == null || !token.strip().matches("[!-~]+")) {
      throw terminal.usageError(
          "With --url, set DOCKET_TOKEN to a token. 'docket token' prints one.");
    }
    return new ServerClient(url.toString(), token.strip());
  }

  /** Only commands that need a server get here, so the variable never redirects local work. */
  private @Nullable URI fromEnvironment() {
    String variable = terminal.variable("DOCKET_URL");
    try {
      return variable == null ? null : URI.create(variable);
    } catch (IllegalArgumentException malformed) {
      return null;
    }
  }
}
