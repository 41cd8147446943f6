package dev.docket.internal.action.decision.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.context.DecisionContext;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.ReturnScope;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Plans the action's effects, and refuses the command if one of them could not be delivered. */
final class EffectStage {
  private EffectStage() {}

  static void apply(Invocation command) {
    int place = command.effectsBefore();
    for (EffectDeclaration effect : command.action().effects()) {
      if (command.evaluator().applies(Stage.EFFECTS, effect.token(), effect.when(), command)) {
        checkDeliverable(command, effect);
        Decision.PlannedEffect planned = plan(command, effect);
        ObjectNode sent = planned.send() == null ? null : planned.send().payload();
        Stream.of(planned.payload(), planned.scope(), sent)
            .filter(Objects::nonNull)
            .forEach(command.context()::countOutput);
        command.builder().effects().add(place++, planned);
      }
    }
  }

  private static void checkDeliverable(Invocation command, EffectDeclaration effect) {
    DecisionContext context = command.context();
    Optional<String> obstacle =
        context.deliverableEffects().add(effect.token())
            ? context.inputs().externalChecks().undeliverableReason(effect)
            : Optional.empty();
    if (obstacle.isPresent()) {
      String target = requireNonNullElse(effect.target(), effect.adapter());
      String message =
          "The effect %s cannot be delivered to %s: %s"
              .formatted(effect.name(), target, obstacle.get());
      Problem problem = ErrorCode.ADAPTER_UNAVAILABLE.problem(message).withToken(effect.token());
      throw command.refuse(Stage.EFFECTS, problem.withDetail("target", target));
    }
    command.pass(Stage.EFFECTS, effect.token());
  }

  private static Decision.PlannedEffect plan(Invocation command, EffectDeclaration effect) {
    String effectId = command.context().inputs().ids().get();
    ObjectNode payload =
        command.evaluator().evaluateAll(Stage.EFFECTS, effect.token(), effect.payload(), command);
    Instant notBefore = notBefore(command, effect);
    Decision.EvaluatedCall send =
        effect.send() == null
            ? null
            : command.evaluator().evaluateCall(Stage.EFFECTS, effect.send(), command);
    ObjectNode scope = ReturnScope.capture(effect, command);
    return new Decision.PlannedEffect(
        effectId,
        effect.name(),
        effect.token(),
        command.action().name(),
        command.id(),
        command.index(),
        effect.adapter(),
        effect.target(),
        payload,
        notBefore,
        effect.attemptsIn(command.language()),
        send,
        scope,
        Stream.of(payload, send == null ? null : send.payload(), scope)
            .filter(Objects::nonNull)
            .flatMap(FileValue::digestsIn)
            .distinct()
            .toList());
  }

  private static Instant notBefore(Invocation command, EffectDeclaration effect) {
    if (effect.at() == null) {
      Instant now = command.context().inputs().now();
      return effect.delay() == null ? now : now.plus(effect.delay()).truncatedTo(ChronoUnit.MICROS);
    }
    if (command.evaluator().evaluate(Stage.EFFECTS, effect.token(), effect.at(), command)
        instanceof Instant at) {
      return at.truncatedTo(ChronoUnit.MICROS);
    }
    throw command
        .evaluator()
        .failed(Stage.EFFECTS, effect.token(), effect.at(), "it is not a timestamp");
  }
}
