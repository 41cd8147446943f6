package dev.docket.internal.blueprint.model;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import dev.docket.internal.blueprint.expression.compiler.KeyValue;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the calls of {@code found} and {@code lookup} in a linked program. */
public final class Lookups {

  private Lookups() {}

  /** What an action's lookups take their keys from, apart from those in its {@code then} steps. */
  public static Stream<KeyValue> in(Entity entity, ActionDeclaration action) {
    Stream<Check> policies =
        action.policies().stream()
            .flatMap(
                policy ->
                    policy instanceof Policy.Inline inline
                        ? Stream.of(inline.check())
                        : Stream.empty());
    return Stream.<Stream<@Nullable Expression>>of(
            Stream.of(action.allow()),
            action.inputs().values().stream().flatMap(Lookups::allows),
            Stream.of(policies, action.guards().stream(), action.rules().stream())
                .flatMap(checks -> checks.map(Check::condition)),
            action.evidence().values().stream().map(ActionDeclaration.Evidence::when),
            entity.slots().stream()
                .filter(field -> action.valueOf(field) != null)
                .flatMap(field -> Stream.of(action.valueOf(field), allow(field.type()))),
            action.emit().stream().flatMap(emit -> with(emit.fields(), emit.when())),
            action.effects().stream().flatMap(Lookups::expressions),
            action.output().values().stream().map(value -> value))
        .flatMap(Lookups::inAll);
  }

  /** The same for a step, whose values may read its element. */
  public static Stream<KeyValue> in(ActionDeclaration.Step step) {
    return inAll(
        with(step.call().payload(), step.call().id(), step.when(), step.each(), step.holdsWhile()));
  }

  private static Stream<@Nullable Expression> expressions(EffectDeclaration effect) {
    ActionCall send = effect.send();
    return Stream.concat(
        with(effect.payload(), effect.when(), effect.at()),
        send == null ? Stream.empty() : with(send.payload(), send.id()));
  }

  private static Stream<@Nullable Expression> allows(Input input) {
    return Stream.concat(
        Stream.of(allow(input.item())), input.members().values().stream().flatMap(Lookups::allows));
  }

  private static @Nullable Expression allow(FieldType type) {
    return type instanceof FieldType.Ref ref ? ref.allow() : null;
  }

  private static Stream<@Nullable Expression> with(
      Map<String, Expression> named, @Nullable Expression... others) {
    return Stream.concat(named.values().stream(), Arrays.stream(others));
  }

  private static Stream<KeyValue> inAll(Stream<@Nullable Expression> expressions) {
    return expressions
        .filter(Objects::nonNull)
        .flatMap(whole -> KeyValue.in((ExpressionTree) whole));
  }
}
