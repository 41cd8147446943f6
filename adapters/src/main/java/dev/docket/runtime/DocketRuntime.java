package dev.docket.runtime;

import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.port.Capabilities;
import dev.docket.source.ProgramSource;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A running Docket. Get one from {@link #start}; applications do not implement this interface. */
public interface DocketRuntime extends Docket, AutoCloseable {
  /** Throws {@link dev.docket.error.StartupException} if the settings cannot work. */
  static DocketRuntime start(DocketSettings settings) {
    return DocketAssembly.start(settings);
  }

  /**
   * Deploys a program unless it is the one last deployed this way. Throws {@link
   * dev.docket.error.StartupException} if it is refused.
   */
  void deployFile(ProgramSource source);

  /**
   * Delivers effects, fires schedules and runs jobs in the background from now on. Until then they
   * wait, so that a tool which opens a store sends nothing.
   */
  void startDelivery();

  /** Starts no more deliveries, and waits a few seconds for the attempts that are under way. */
  void stopDelivery();

  /**
   * Runs the effects, schedules and jobs that are due by the settings' clock, and those that they
   * cause, and waits for them. Returns when the next one falls due.
   */
  Optional<Instant> deliverDue();

  /** What the storage, evidence, policy, effect and identity adapters support. */
  List<Capabilities> capabilities();

  /** Writes the log as it now stands, with its evidence. The actor must be an administrator. */
  void export(Actor actor, OutputStream out);

  /**
   * Writes one tenant as a log of its own, with the programs and its evidence, which an empty store
   * can import. The actor must be an administrator.
   */
  void exportTenant(Actor actor, String tenant, OutputStream out);

  /** Finishes the commands that are waiting, and closes the database. */
  @Override
  void close();
}
