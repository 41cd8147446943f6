package dev.docket.internal.cli.connection;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.LogLocations;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.node.forwarding.Forwarding;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin {@code --data} and {@code --db}: a log that this process opens itself. */
public final class StoreOptions {
  /** Whoever can open the store is its administrator. */
  public static final Actor LOCAL_ADMIN = Actor.of("command-line", "default", Roles.ADMIN);

  @Mixin private Terminal terminal;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data folder. Default: DOCKET_DATA, else ./data.")
  private @Nullable Path data;

  @Option(
      names = "--db",
      paramLabel = "JDBC_URL",
      description = "A PostgreSQL database, in place of H2 in the folder. Default: DOCKET_DB.")
  private @Nullable String db;

  @Option(
      names = "--db-user",
      paramLabel = "NAME",
      description = "Its user, whose password is DOCKET_DB_PASSWORD. Default: DOCKET_DB_USER.")
  private @Nullable String dbUser;

  /** Whether any flag was given. */
  public boolean given() {
    return data != null || db != null || dbUser != null;
  }

  public Path data() {
    return data != null
        ? data
        : Path.of(Objects.requireNonNullElse(terminal.variable("DOCKET_DATA"), "data"));
  }

  public @Nullable String db() {
    return db != null ? db : terminal.variable("DOCKET_DB");
  }

  /** Returns the settings that name this log, and the further logs of the environment. */
  public DocketSettings settings() {
    String url = db();
    if (url == null && dbUser != null) {
      throw terminal.usageError("--db-user needs --db or DOCKET_DB.");
    }
    String user = dbUser != null ? dbUser : terminal.variable("DOCKET_DB_USER");
    String password = terminal.variable("DOCKET_DB_PASSWORD");
    return DocketSettings.of(
            url == null ? Location.folder(data()) : Location.url(url, user, password))
        .withLogs(
            LogLocations.read(terminal.variables(LogLocations.VARIABLE_PREFIX), user, password))
        .with(Forwarding.OFF);
  }

  /** Opens the log, making it if there is none. */
  public DocketAssembly open(PluginOptions plugins) {
    return DocketAssembly.start(settings().withAll(plugins.load()));
  }

  /** As {@link #open}, for a command that must not report on an empty log after a typing error. */
  public DocketAssembly openExisting(PluginOptions plugins) {
    requireLog();
    return open(plugins);
  }

  /**
   * The logs, with the evidence store that a plugin has for them, if any.
   *
   * @param only the name of one log, or null for all
   */
  public OfflineMaintenance offline(PluginOptions plugins, @Nullable String only) {
    return OfflineMaintenance.of(settings().withAll(plugins.load()), only);
  }

  public void requireLog() {
    if (db() == null && !Files.exists(data().resolve("docket.mv.db"))) {
      throw new CommandFailure("The data folder " + data() + " holds no log.");
    }
  }

  /** The flags that were given, as the server's settings. */
  public void addTo(Map<String, String> settings) {
    if (data != null) {
      settings.put("docket.data", data.toString());
    }
    if (db != null) {
      settings.put("docket.db", db);
    }
    if (dbUser != null) {
      settings.put("docket.db-user", dbUser);
    }
  }
}
