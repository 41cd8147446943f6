package dev.docket.internal.action.record;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.docket.action.ActionRequest;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.deployment.Program;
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
 * @param traceparent the span in which the request was recorded. No decision reads it
 * @param ids the ids that the decision generated, in order
 * @param erased whether an erasure has taken values that the decision used, so that it cannot be
 *     replayed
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
    @Nullable String traceparent,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> ids,
    RecordedReads reads,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) @JsonSetter(nulls = Nulls.AS_EMPTY)
        boolean erased) {
  public ActionSeed {
    language = requireNonNullElse(language, LanguageVersion.V1);
  }

  /**
   * The seed of a new decision, which uses the latest version of the language.
   *
   * @param sent supplies the source and the lineage; a capability check has no request
   */
  public static ActionSeed of(
      Submission request,
      Actor actor,
      Instant at,
      Program program,
      @Nullable ActionRequest sent,
      List<String> ids,
      RecordedReads reads) {
    ActionRequest.Lineage lineage = sent == null ? ActionRequest.Lineage.NONE : sent.lineage();
    return new ActionSeed(
        request,
        actor,
        at,
        program.generation(),
        program.blueprint().revision(),
        LanguageVersion.LATEST,
        sent == null ? null : sent.source(),
        lineage.correlationId(),
        lineage.causationId(),
        lineage.traceparent(),
        ids,
        reads,
        false);
  }

  /** The same inputs under another version of the language. */
  public ActionSeed under(LanguageVersion rules) {
    return new ActionSeed(
        request,
        actor,
        at,
        generation,
        revision,
        rules,
        source,
        correlationId,
        causationId,
        traceparent,
        ids,
        reads,
        erased);
  }

  /** A seed of the same instant, program and lineage, with other inputs. */
  public ActionSeed with(Submission request, Actor actor, List<String> ids, RecordedReads reads) {
    return new ActionSeed(
        request,
        actor,
        at,
        generation,
        revision,
        language,
        source,
        correlationId,
        causationId,
        traceparent,
        ids,
        reads,
        erased);
  }
}
