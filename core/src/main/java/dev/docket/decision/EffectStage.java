package dev.docket.decision;

import static java.util.Objects.requireNonNullElse;

import dev.docket.blueprint.EffectDeclaration;
import dev.docket.error.ErrorCode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Plans the action's effects, and refuses the command if one of them could not be delivered. */
final class EffectStage {
  private EffectStage() {}

  static void apply(Invocation command) {
    int place = command.effectsBefore();
    for (EffectDeclaration effect : command.action().effects()) {
      if (command.examiner().applies(Stage.EFFECTS, effect.token(), effect.when(), command)) {
        checkDeliverable(command, effect);
        Decision.PlannedEffect planned = plan(command, effect);
        Stream.of(
                planned.payload(),
                planned.scope(),
                planned.send() == null ? null : planned.send().payload())
            .filter(Objects::nonNull)
            .forEach(command.proceeding()::produce);
        command.proceeding().outcome().effects().add(place++, planned);
      }
    }
  }

  private static void checkDeliverable(Invocation command, EffectDeclaration effect) {
    Proceeding proceeding = command.proceeding();
    Optional<String> obstacle =
        proceeding.deliverable().add(effect.token())
            ? proceeding.circumstances().adapters().obstacle(effect)
            : Optional.empty();
    if (obstacle.isPresent()) {
      String target = requireNonNullElse(effect.target(), effect.adapter());
      throw command
          .examiner()
          .refuse(
              Stage.EFFECTS,
              ErrorCode.ADAPTER_UNAVAILABLE
                  .problem(
                      "The effect "
                          + effect.name()
                          + " cannot be delivered to "
                          + target
                          + ": "
                          + obstacle.get())
                  .withToken(effect.token())
                  .withDetail("target", target));
    }
    command.examiner().pass(Stage.EFFECTS, effect.token());
  }

  private static Decision.PlannedEffect plan(Invocation command, EffectDeclaration effect) {
    return new Decision.PlannedEffect(
        command.proceeding().circumstances().ids().get(),
        effect.name(),
        effect.token(),
        command.action().name(),
        command.id(),
        command.index(),
        effect.adapter(),
        effect.target(),
        command.examiner().evaluateAll(Stage.EFFECTS, effect.token(), effect.payload(), command),
        notBefore(command, effect),
        effect.attemptsIn(command.language()),
        effect.send() == null
            ? null
            : ThenStage.spell(command.examiner(), Stage.EFFECTS, effect.send(), command),
        Closure.capture(effect, command));
  }

  private static Instant notBefore(Invocation command, EffectDeclaration effect) {
    if (effect.at() == null) {
      Instant now = command.proceeding().circumstances().now();
      return effect.delay() == null ? now : now.plus(effect.delay()).truncatedTo(ChronoUnit.MICROS);
    }
    if (command.examiner().evaluate(Stage.EFFECTS, effect.token(), effect.at(), command)
        instanceof Instant at) {
      return at.truncatedTo(ChronoUnit.MICROS);
    }
    throw command
        .examiner()
        .failed(Stage.EFFECTS, effect.token(), effect.at(), "it is not a timestamp");
  }
}
