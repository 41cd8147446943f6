package dev.docket.internal.discovery;

import dev.docket.discovery.ActionEntry;
import dev.docket.discovery.GetCapabilities;
import dev.docket.discovery.Manifest;
import dev.docket.discovery.Manifest.ModuleEntry;
import dev.docket.discovery.Manifest.QueryFeatures;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.port.Capabilities;
import dev.docket.query.Aggregate;
import dev.docket.query.Operator;
import dev.docket.query.QueryLimits;
import dev.docket.value.Values;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Answers the discovery queries for one generation of a program and the installed adapters. */
public record Discovery(EffectiveBlueprint program, long generation, List<Capabilities> adapters) {
  private static final QueryFeatures QUERY_FEATURES =
      new QueryFeatures(
          Operator.wireNames(),
          Stream.of(Aggregate.Kind.values()).map(Aggregate.Kind::wireName).toList(),
          QueryLimits.DEFAULT_PAGE_ROWS,
          QueryLimits.MAX_PAGE_ROWS);

  public Manifest manifest(Actor actor) {
    VisibilityFilter visibility = VisibilityFilter.whole(actor);
    var actions = new ActionDescriber(program, visibility);
    return assemble(
        actor,
        visibility,
        program.actions().values().stream()
            .map(action -> actions.describe(action, null, null))
            .toList());
  }

  /**
   * Lists the actions that the actor's roles allow, each with whether it is available now. This
   * reveals no more than a preflight would. {@code hidden} receives each refusal that depends on
   * values which the actor cannot read.
   */
  public Manifest capabilities(
      GetCapabilities request,
      Instant now,
      State state,
      Consumer<AvailabilityProbe.HiddenVerdict> hidden) {
    requireTarget(request);
    VisibilityFilter visibility = VisibilityFilter.usableBy(request.actor(), program);
    var availability = new AvailabilityProbe(program, request, now, state, hidden);
    var describer = new ActionDescriber(program, visibility);
    List<ActionEntry> actions = new ArrayList<>();
    for (ActionDeclaration action : program.actions().values()) {
      if (visibility.shows(action) && concerns(request, action)) {
        Optional<Problem> refusal = availability.refusal(action);
        actions.add(describer.describe(action, refusal.isEmpty(), refusal.orElse(null)));
      }
    }
    return assemble(request.actor(), visibility, List.copyOf(actions));
  }

  public ObjectNode openApi(Actor actor) {
    return new OpenApiWriter(program, manifest(actor)).document();
  }

  private void requireTarget(GetCapabilities request) {
    if (request.entity() == null && request.id() != null) {
      throw ErrorCode.REQUEST_INVALID.refusal("An id needs its entity.");
    }
    if (request.entity() != null && !program.entities().containsKey(request.entity())) {
      throw ErrorCode.NOT_FOUND.refusal("The program has no such entity.");
    }
  }

  private static boolean concerns(GetCapabilities request, ActionDeclaration action) {
    return (request.entity() == null || request.entity().equals(action.entity()))
        && (request.id() == null || action.kind() != ActionDeclaration.Kind.CREATE);
  }

  private Manifest assemble(Actor actor, VisibilityFilter visibility, List<ActionEntry> actions) {
    List<Entity> entities = program.entities().values().stream().filter(visibility::shows).toList();
    var describer = new EntityDescriber(program, visibility);
    return new Manifest(
        program.name(),
        program.revision(),
        generation,
        // Java calls it Z, which other platforms do not know as a zone.
        program.timeZone().equals(ZoneOffset.UTC) ? "UTC" : program.timeZone().getId(),
        program.roles(),
        actor,
        visibility.showsSource()
            ? Values.of(FieldValues.write(new TreeMap<>(program.config())))
            : null,
        modules(entities, actions),
        entities.stream().map(describer::describe).toList(),
        entities.stream().flatMap(describer::projections).toList(),
        QUERY_FEATURES,
        adapters,
        actions);
  }

  private List<ModuleEntry> modules(List<Entity> shown, List<ActionEntry> actions) {
    boolean all = shown.size() == program.entities().size();
    return program.modules().values().stream()
        .filter(
            module ->
                all || shown.stream().anyMatch(entity -> entity.module().equals(module.name())))
        .map(
            module ->
                new ModuleEntry(
                    module.name(),
                    module.label(),
                    List.copyOf(module.errors().values()),
                    inbound(module.name(), actions),
                    schedules(module.name(), actions)))
        .toList();
  }

  private List<Manifest.ScheduleEntry> schedules(String module, List<ActionEntry> actions) {
    return program.schedules().values().stream()
        .filter(schedule -> schedule.module().equals(module) && isListed(schedule.call(), actions))
        .map(
            schedule ->
                new Manifest.ScheduleEntry(
                    schedule.token(), schedule.cron().text(), schedule.call().action()))
        .toList();
  }

  private static boolean isListed(ActionCall call, List<ActionEntry> actions) {
    return actions.stream().anyMatch(action -> action.action().equals(call.action()));
  }

  private List<Manifest.InboundEntry> inbound(String module, List<ActionEntry> actions) {
    return program.inbound().values().stream()
        .filter(route -> route.token().startsWith(module + "."))
        .filter(route -> isListed(route.call(), actions))
        .map(
            route ->
                new Manifest.InboundEntry(
                    route.token(),
                    route.path(),
                    route.verifier(),
                    route.target(),
                    route.call().action()))
        .toList();
  }
}
