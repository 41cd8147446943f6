package dev.docket.internal.blueprint.model;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.template.Template;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Work that follows an action's commit.
 *
 * @param adapter {@code name@version}
 * @param holdsWhile the program's {@code while}, over the instance's own fields
 * @param attempts null if the program leaves it to the language
 */
public record EffectDeclaration(
    String name,
    String token,
    String adapter,
    @Nullable String target,
    @Nullable Template template,
    @Nullable Expression when,
    Map<String, Expression> payload,
    @Nullable Duration delay,
    @Nullable Expression at,
    @Nullable Expression holdsWhile,
    @Nullable Integer attempts,
    @Nullable ActionCall send,
    @Nullable ActionCall onSuccess,
    @Nullable ActionCall onFailure) {
  /** With the backoff between them, this many attempts take more than three and a half days. */
  public static final int MAX_ATTEMPTS = 100;

  /** The adapter whose result holds whatever its payload does. */
  public static final String PDF = "pdf@1";

  private static final int V1_DEFAULT_ATTEMPTS = 10;

  /** The number of failed attempts after which the effect fails. */
  public int attemptsIn(LanguageVersion language) {
    return requireNonNullElse(
        attempts, language.isAtLeast(LanguageVersion.V2) ? MAX_ATTEMPTS : V1_DEFAULT_ATTEMPTS);
  }
}
