package dev.docket.internal.projection.replay;

import static java.util.Objects.requireNonNullElse;

import dev.docket.action.Status;
import dev.docket.audit.ReplayReport.Divergence;
import dev.docket.audit.ReplayReport.Side;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.SeedReplay;
import dev.docket.internal.action.record.SeedState;
import dev.docket.internal.action.state.State;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.audit.LoggedAttempt;
import dev.docket.internal.support.Faults;
import dev.docket.value.AnyValue;
import java.util.Optional;
import org.jooq.exception.DataAccessException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Decides one attempt again, and says how the result differs from the log.
 *
 * @param original the program that made the recorded decision
 * @param replaying the program that decides now: the same one, or a proposed successor
 */
record AttemptReplay(LoggedAttempt logged, Program original, Program replaying) {
  Optional<Divergence> run(State state) {
    Decision decision;
    try {
      ActionSeed seed =
          isProposal()
              ? new SeedTranslator(original, replaying).translate(logged.seed())
              : logged.seed();
      decision = SeedReplay.decide(replaying.blueprint(), seed, state, Trace.OFF);
    } catch (SeedState.NotInSeedException unanswered) {
      return undecided(unanswered.subject(), "unknown", unanswered.getMessage() + ".");
    } catch (DataAccessException storeFault) {
      throw storeFault;
    } catch (RuntimeException fault) {
      return undecided(firstAction(), "failed", Faults.problem(fault).message());
    }
    if (SeedReplay.matches(replaying, decision, logged.journal(), logged.changes())) {
      return Optional.empty();
    }
    Problem refusal = decision.error();
    Problem recorded = logged.journal().error();
    if (decision.status() != logged.journal().status()
        || decision.results().size() != logged.journal().results().size()
        || (refusal != null && recorded != null && !refusal.code().equals(recorded.code()))) {
      return Optional.of(
          divergenceOf(
              decision, new DecisionDifference("outcome", responsibleRule(decision), null, null)));
    }
    // A proposal may word and name things anew. The program that decided has to agree in every
    // detail.
    return new DecisionComparison(logged, original, replaying, decision)
        .firstDifference()
        .or(
            () ->
                isProposal()
                    ? Optional.empty()
                    : Optional.of(new DecisionDifference("journal", firstAction(), null, null)))
        .map(difference -> divergenceOf(decision, difference));
  }

  private boolean isProposal() {
    return replaying.generation() != original.generation();
  }

  /**
   * Names the check that refuses now, or the one that refused originally if the request now gets
   * past it.
   */
  private String responsibleRule(Decision decision) {
    boolean getsFurther =
        decision.error() == null || decision.results().size() > logged.journal().results().size();
    Problem problem = getsFurther ? logged.journal().error() : decision.error();
    return problem == null ? firstAction() : requireNonNullElse(problem.token(), problem.code());
  }

  /**
   * An unknown action is reported under one fixed name, or each misspelling would form a group of
   * its own.
   */
  private String firstAction() {
    return logged.seed().request().commands().stream()
        .skip(logged.seed().request().first())
        .map(command -> ActionAliases.normalise(command.action()))
        .findFirst()
        .filter(original.blueprint().actions()::containsKey)
        .orElse(ErrorCode.NOT_FOUND.name());
  }

  private Optional<Divergence> undecided(String rule, String status, String message) {
    return Optional.of(
        divergence(
            new DecisionDifference("outcome", rule, null, null),
            new Side(status, null, null, message, null)));
  }

  private Divergence divergenceOf(Decision decision, DecisionDifference difference) {
    return divergence(difference, side(decision.status(), decision.error(), difference.now()));
  }

  private Divergence divergence(DecisionDifference difference, Side now) {
    return new Divergence(
        logged.recordId(),
        logged.seed().actor().tenant(),
        logged.attempt().journalPosition(),
        logged.seed().at(),
        logged.seed().actor().id(),
        firstAction(),
        difference.rule(),
        difference.aspect(),
        side(logged.journal().status(), logged.journal().error(), difference.was()),
        now);
  }

  private static Side side(Status status, @Nullable Problem error, @Nullable JsonNode detail) {
    String word = Json.tree(status).asString();
    return error == null
        ? new Side(word, null, null, null, AnyValue.ofNullable(detail))
        : new Side(word, error.code(), error.token(), error.message(), AnyValue.ofNullable(detail));
  }
}
