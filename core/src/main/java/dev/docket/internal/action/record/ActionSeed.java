package dev.docket.internal.action.record;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.log.StoredAs;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every input of one decision, from which the decision can be replayed. A resumed record has a seed
 * for each attempt.
 *
 * @param generation of the program that decided
 * @param language the version whose rules applied; version 1 if the stored seed names none
 * @param ids the ids that the decision generated, in order
 */
@StoredAs("action.seed")
public record ActionSeed(
    Submission request,
    Actor actor,
    Instant at,
    long generation,
    String revision,
    LanguageVersion language,
    @Nullable String source,
    @Nullable String correlationId,
    @Nullable String causationId,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> ids,
    RecordedReads reads) {
  public ActionSeed {
    language = requireNonNullElse(language, LanguageVersion.V1);
  }

  /** For a new decision, which uses the latest version of the language. */
  public ActionSeed(
      Submission request,
      Actor actor,
      Instant at,
      long generation,
      String revision,
      @Nullable String source,
      @Nullable String correlationId,
      @Nullable String causationId,
      List<String> ids,
      RecordedReads reads) {
    this(
        request,
        actor,
        at,
        generation,
        revision,
        LanguageVersion.LATEST,
        source,
        correlationId,
        causationId,
        ids,
        reads);
  }
}
