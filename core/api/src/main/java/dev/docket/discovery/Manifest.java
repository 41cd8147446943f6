package dev.docket.discovery;

import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.port.Capabilities;
import dev.docket.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A program as its clients see it, whole or cut to one actor's capabilities. It holds no stored
 * value. Only an admin or an auditor is shown the configuration and the text of expressions.
 *
 * @param blueprint the program's name
 * @param generation 0 before the first deployment
 * @param actor the caller, as verified
 */
public record Manifest(
    String blueprint,
    String revision,
    long generation,
    String timeZone,
    List<String> roles,
    Actor actor,
    @Nullable Values config,
    List<ModuleEntry> modules,
    List<EntityEntry> entities,
    List<ProjectionEntry> projections,
    QueryFeatures query,
    List<Capabilities> adapters,
    List<ActionEntry> actions) {
  /**
   * A module, its catalog of errors, and the routes and schedules that send any of the listed
   * actions.
   */
  public record ModuleEntry(
      String module,
      String label,
      List<Problem> errors,
      List<InboundEntry> inbound,
      List<ScheduleEntry> schedules) {}

  /** A schedule, as {@code module.name}. */
  public record ScheduleEntry(String schedule, String cron, String action) {}

  /** An inbound route, by its token. */
  public record InboundEntry(
      String route, String path, String verify, String target, String action) {}

  /** What the query language offers. */
  public record QueryFeatures(
      List<String> operators, List<String> aggregates, int defaultLimit, int maxLimit) {}
}
