package dev.docket.spring;

import dev.docket.error.StartupException;
import dev.docket.jdbc.Location;
import dev.docket.token.TokenSettings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code docket.*} settings. Paths are strings, since Spring would look for a {@code Path} on
 * the class path first.
 *
 * @param data the folder for the H2 database and the generated key
 * @param db a PostgreSQL JDBC URL, to use in place of H2
 * @param blueprint a program's file or folder, maybe on the {@code classpath:}, deployed at start
 *     if it has changed
 * @param workers a JSON array of worker descriptors
 * @param checkpointKey a PEM file with the keys that sign checkpoints, in place of generated ones
 * @param tenant the only tenant, which tokens then need not name
 */
@ConfigurationProperties("docket")
public record DocketProperties(
    @DefaultValue("data") String data,
    @Nullable String db,
    @Nullable String dbUser,
    @Nullable String dbPassword,
    @Nullable String blueprint,
    @Nullable String workers,
    @Nullable String checkpointKey,
    @Nullable String tenant,
    @DefaultValue TokenSettings jwt,
    @DefaultValue Console console,
    @DefaultValue Http http,
    @DefaultValue Bus bus) {

  /** Whether the application's command bus takes administrative commands too. */
  public record Bus(boolean admin) {}

  /**
   * Docket's routes inside an application's own web server.
   *
   * @param springSecurity whether a user whom Spring Security has authenticated is the actor
   */
  public record Http(
      boolean enabled, @DefaultValue("/docket") String basePath, boolean springSecurity) {}

  /**
   * How the console signs people in at the issuer, and its languages. Without a client id it asks
   * for a token.
   *
   * @param audience the parameter of that name, or empty to send none
   * @param resource the parameter of RFC 8707
   * @param translations a folder with a file of messages for each language, such as de.json
   */
  public record Console(
      @Nullable String clientId,
      @DefaultValue("openid") String scope,
      @Nullable String audience,
      @Nullable String resource,
      @Nullable String translations) {}

  public Location location() {
    if (db == null && (dbUser != null || dbPassword != null)) {
      throw new StartupException("docket.db-user and docket.db-password need docket.db.");
    }
    return db == null ? Location.folder(Path.of(data)) : Location.url(db, dbUser, dbPassword);
  }

  /** Leaves out the passwords. */
  @Override
  public String toString() {
    return "DocketProperties[data=" + data + "]";
  }
}
