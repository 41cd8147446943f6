package dev.docket.simulation;

import dev.docket.simulation.agent.Stub;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/** A defect that is put into Docket's bytecode, to show that the checker catches its kind. */
enum PlantedFault {
  /** An erasure completes without storing its redacted copies. */
  ERASURE("store.JdbcBatchStore.replace", () -> null, Feature.ERASURE),

  /** A migration overlooks the writes that are made while it runs. */
  MIGRATION("projection.migration.LiveInstances.withOwners", HashSet::new, Feature.MIGRATION),

  /** A job takes a step whatever its cursor, so two nodes give an account a turn each. */
  SCHEDULE("bulk.JobState.standsAt", () -> true, Feature.SCHEDULE),

  /** A node that has lost the answer to a forwarded command tries it again under a new id. */
  FORWARDING(
      "node.forwarding.ForwardedCommand.recordId",
      () -> UUID.randomUUID().toString(),
      Feature.LOST_MESSAGES),

  /** A log goes on taking a tenant's writes after its departure. */
  MOVE("assembly.LogTenants.releaseNow", () -> null, Feature.MOVE);

  /** What a history needs to meet it. */
  final Set<Feature> features;

  private final String method;
  private final Supplier<Object> result;

  PlantedFault(String method, Supplier<Object> result, Feature... features) {
    this.method = method;
    this.result = result;
    this.features = Set.of(features);
  }

  Stub plant() {
    return Stub.of("dev.docket.internal." + method, argument -> result.get());
  }
}
