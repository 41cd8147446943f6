package dev.docket.internal.assembly;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.support.Router;
import dev.docket.maintenance.RaiseFormat;
import dev.docket.runtime.DocketSettings;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a node's logs go to its newest format. That ends the chance to go back to an older
 * release, so where nodes can share a log it is an operator's step.
 */
final class NodeUpgrades {
  private static final Logger LOG = LoggerFactory.getLogger(NodeUpgrades.class);

  private final Logs logs;

  private NodeUpgrades(Logs logs) {
    this.logs = logs;
  }

  static void install(Logs logs, Router spanning) {
    var upgrades = new NodeUpgrades(logs);
    spanning.on(RaiseFormat.class, upgrades::raise);
    logs.onOpen(upgrades::raiseIfUnshared);
  }

  /** {@code main} goes first, since no older node starts once that is raised. */
  private RaiseFormat.Result raise(RaiseFormat command) {
    command.actor().require(Roles.ADMIN);
    List<LogAssembly> older =
        logs.names().stream()
            .map(logs::reach)
            .filter(log -> log.engine().format().inForce() < LogFormat.VERSION)
            .toList();
    older.forEach(log -> log.engine().format().requireNoOlderNode());
    List<String> raised = new ArrayList<>();
    for (LogAssembly log : older) {
      if (log.engine().format().raise(command.actor().id())) {
        raised.add(log.name());
      }
    }
    return new RaiseFormat.Result(LogFormat.VERSION, raised);
  }

  /**
   * No older node can need an embedded database, a new installation, or a new log of a raised one.
   */
  private void raiseIfUnshared(LogAssembly log) {
    Engine engine = log.engine();
    int inForce = engine.format().inForce();
    if (inForce == LogFormat.VERSION) {
      return;
    }
    if (!engine.vendor().isShared()
        || (engine.wasEmpty()
            && (log.name().equals(DocketSettings.MAIN_LOG)
                || logs.main().engine().format().inForce() == LogFormat.VERSION))) {
      engine.format().raise(Actor.system("-").id());
    } else {
      LOG.info(
          "The log {} is in format {}. Once all nodes run this release, run docket upgrade for format {}.",
          log.name(),
          inForce,
          LogFormat.VERSION);
    }
  }
}
