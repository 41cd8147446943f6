package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNullElse;

import dev.docket.identity.Actor;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.InboundRoute;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Links the routes that modules declare under {@code inbound}. */
record InboundLinker(LinkContext context) {
  /** By token. */
  Map<String, InboundRoute> link() {
    Map<String, InboundRoute> routes = new TreeMap<>();
    for (Declaration module : context.symbols().modules().values()) {
      module.children("inbound").forEach(route -> routes.put(route.token(), route(module, route)));
    }
    return Collections.unmodifiableMap(routes);
  }

  private InboundRoute route(Declaration module, Declaration route) {
    ExpressionLinker expressions = context.expressions();
    var tenant = new FieldType.Text(1, Actor.MAX_TENANT_LENGTH, null);
    return new InboundRoute(
        route.token(),
        module.name(),
        Stream.concat(Stream.of(route.name()), Stream.ofNullable(route.string("renamedFrom")))
            .toList(),
        requireNonNullElse(route.string("verify"), ""),
        requireNonNullElse(route.string("target"), ""),
        expressions.typed(
            route.node("tenant"),
            route.token(),
            ExpressionScope.messageTenant(),
            AssignmentTarget.ofKey("tenant", tenant)),
        expressions.condition(route, "when", ExpressionScope.message()),
        new CallLinker(context, expressions).systemCall(route, ExpressionScope.message()));
  }
}
