package dev.docket.internal.assembly;

import static dev.docket.runtime.DocketSettings.MAIN_LOG;

import dev.docket.error.StartupException;
import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.projection.migration.DeploymentFollower;
import dev.docket.internal.projection.tenancy.DirectoryReader;
import dev.docket.internal.store.FirstEntry;
import dev.docket.internal.tenancy.Membership;
import dev.docket.jdbc.Location;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks that each database is the log that the settings say, and adds new logs. Adding one takes
 * steps that any node can repeat: {@code main} gets its name, the new log gets its own and then the
 * deployments, and {@code main} lists it. Every mistake is a {@link StartupException}.
 */
final class LogEnrolment {

  private final Set<String> configured;

  /** The id of {@code main}, as any open log has given it. */
  private @Nullable String installation;

  /** The further logs' ids by name, as {@code main} last gave them. Null until it has. */
  private volatile @Nullable Map<String, String> listed;

  LogEnrolment(Set<String> configured) {
    this.configured = configured;
  }

  static String hasHistory(String name) {
    return "The database of the log %s has a history of its own. A new log needs an empty database."
        .formatted(name);
  }

  static String notGiven(String name) {
    return "This Docket has the log %s, whose database was not given. Set docket.logs.%1$s.db (%s)."
        .formatted(name, LogLocations.variable(name));
  }

  /** Whether {@code main} is known to list a further log. */
  boolean isListed(String name) {
    Map<String, String> known = listed;
    return known != null && known.containsKey(name);
  }

  void checkMain(LogAssembly main) {
    Map<String, String> further = main.tenants().read(DirectoryReader::furtherLogs);
    Optional<Membership.Named> own = main.tenants().read(DirectoryReader::identity);
    if (own.isPresent() && !own.get().name().equals(MAIN_LOG)) {
      throw new StartupException(
          "The database of --db (docket.db) is the log %1$s. Give main's there, and this one as docket.logs.%1$s.db."
              .formatted(own.get().name()));
    }
    if (installation != null && own.filter(named -> named.id().equals(installation)).isEmpty()) {
      throw new StartupException(
          "The database of --db (docket.db) is not the main log of the further logs.");
    }
    for (String name : further.keySet()) {
      if (!configured.contains(name)) {
        throw new StartupException(notGiven(name));
      }
    }
    installation = own.map(Membership.Named::id).orElse(null);
    listed = further;
  }

  /**
   * Checks a further log's database before it is opened. {@code main} is empty while it is down.
   */
  void checkFurther(String name, Location location, Optional<LogAssembly> main) {
    FirstEntry.check(
        location,
        first -> {
          if (first.isEmpty()) {
            checkEmpty(name, main);
          } else if (LogFormat.CODEC.decode(first.get()).payload()
              instanceof Membership.Named named) {
            if (installation == null) {
              main.ifPresent(this::readInstallation); // Another node may have named both just now.
            }
            checkIdentity(name, named);
          } else {
            throw new StartupException(hasHistory(name));
          }
        });
  }

  private void readInstallation(LogAssembly main) {
    installation =
        main.tenants().read(DirectoryReader::identity).map(Membership.Named::id).orElse(null);
  }

  private void checkEmpty(String name, Optional<LogAssembly> main) {
    if (isListed(name)) {
      throw new StartupException(
          "The database of the log %s is empty, so it is not the one that was added. Give that one, or restore it."
              .formatted(name));
    }
    if (main.isEmpty()) {
      throw new StoreUnavailableException("The log " + name + " is new, and main is down", null);
    }
  }

  private void checkIdentity(String name, Membership.Named found) {
    Map<String, String> known = listed;
    boolean foreign =
        installation == null ? known != null : !installation.equals(found.installation());
    if (foreign) {
      throw new StartupException(
          "The database of the log %s is the log %s of another Docket, whose main is not this one."
              .formatted(name, found.name()));
    }
    if (!found.name().equals(name)) {
      throw new StartupException(
          "The database of the log %s is the log %s. Each log keeps its name and its own database."
              .formatted(name, found.name()));
    }
    if (known != null && !known.getOrDefault(name, found.id()).equals(found.id())) {
      throw new StartupException(
          "The database of the log %s is not the one that was added under that name."
              .formatted(name));
    }
    installation = found.installation();
  }

  /**
   * Adds an open log, unless {@code main} lists it, and then gives it the deployments so far. Once
   * it is listed, none commits without it.
   */
  void enrol(LogAssembly main, LogAssembly log) {
    if (!isListed(log.name())) {
      if (installation == null) {
        installation = main.tenants().nameMain().id();
      }
      Membership.Named named = log.tenants().nameFurther(log.name(), installation);
      checkIdentity(log.name(), named);
      main.tenants().add(named);
      listed = main.tenants().read(DirectoryReader::furtherLogs);
    }
    checkIdentity(log.name(), log.tenants().read(DirectoryReader::identity).orElseThrow());
    if (log.engine().lastProgram().generation() == 0) {
      var unused =
          new DeploymentFollower(main.deployments().participant(), log.deployments().participant())
              .follow();
    }
  }
}
