package dev.docket.internal.cli.graph;

import static java.util.Objects.requireNonNullElse;

import dev.docket.graph.WorkerRegistry;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.admission.protocol.WorkerFile;
import dev.docket.internal.cli.connection.StoreOptions;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.request.NameRules;
import dev.docket.runtime.DocketRuntime;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin that names a cluster, and opens the log that it is in for a local operator. */
final class ClusterOptions {
  @Mixin private Terminal terminal;
  @Mixin private StoreOptions store;

  @Option(names = "--cluster", paramLabel = "NAME", description = "Default: default.")
  private String cluster = "default";

  @Option(
      names = "--workers",
      paramLabel = "FILE",
      description = "A JSON array of worker descriptors.")
  private @Nullable Path workers;

  @Option(names = "--tenant", paramLabel = "T", description = "Default: default.")
  private @Nullable String tenant;

  @Option(
      names = "--subject",
      paramLabel = "S",
      description = "Whom the history names. Default: the system's user name.")
  private @Nullable String subject;

  String cluster() {
    return named("--cluster", cluster, ClusterId.MAX_NAME_LENGTH);
  }

  /** Whoever can open the log can do anything with it, so no token is asked for. */
  Actor operator() {
    String user = requireNonNullElse(subject, System.getProperty("user.name"));
    return Actor.of(
        named("--subject", user, Actor.MAX_ID_LENGTH),
        named("--tenant", requireNonNullElse(tenant, "default"), Actor.MAX_TENANT_LENGTH),
        Roles.OPERATOR);
  }

  /** Whether any flag was given that means nothing to a running server. */
  boolean local() {
    return store.given() || workers != null || tenant != null || subject != null;
  }

  DocketRuntime open() {
    WorkerRegistry registry =
        WorkerRegistry.of(workers == null ? List.of() : WorkerFile.read(workers));
    return DocketRuntime.start(store.settings().with(registry));
  }

  /** Refuses a missing log, since an empty answer would hide a mistyped folder. */
  DocketRuntime openExisting() {
    store.requireLog();
    return open();
  }

  private String named(String flag, String value, int maxLength) {
    if (!NameRules.isValid(value, maxLength)) {
      throw terminal.usageError(flag + " " + NameRules.rule(maxLength) + ".");
    }
    return value;
  }
}
