package dev.docket.internal.blueprint.model;

import dev.docket.internal.blueprint.expression.Expression;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A route on which signed messages from outside become commands.
 *
 * @param token {@code module.name}
 * @param names its name within its module, and then the one that it was renamed from, if any
 * @param verifier {@code name@version}
 * @param tenant null for the default tenant
 */
public record InboundRoute(
    String token,
    String module,
    List<String> names,
    String verifier,
    String target,
    @Nullable Expression tenant,
    @Nullable Expression when,
    ActionCall call) {
  public String path() {
    return "/inbound/" + token.replace('.', '/');
  }

  /** The dotted paths that its expressions can read. */
  public List<String> paths() {
    return Stream.concat(Stream.of(tenant, when, call.id()), call.payload().values().stream())
        .filter(Objects::nonNull)
        .flatMap(expression -> expression.paths().stream())
        .toList();
  }
}
