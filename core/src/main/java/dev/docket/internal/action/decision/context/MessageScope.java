package dev.docket.internal.action.decision.context;

import dev.docket.action.ActionCommand;
import dev.docket.decision.Stage;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.InboundRoute;
import dev.docket.internal.request.NameRules;
import dev.docket.value.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Evaluates an inbound route's expressions on one message. Each method refuses with {@code
 * EXPRESSION_FAILED} or {@code BUDGET_EXCEEDED}.
 */
public final class MessageScope implements EvaluationScope {
  private static final String DEFAULT_TENANT = "default";

  private final StepBudget budget = new StepBudget(DecisionLimits.STEPS);
  private final Map<String, @Nullable Object> variables = new HashMap<>();
  private final InboundRoute route;
  private final CheckEvaluator evaluator;

  public MessageScope(
      EffectiveBlueprint program,
      InboundRoute route,
      JsonNode body,
      Map<String, String> headers,
      Instant now) {
    this.route = route;
    var command = new Trace.Command(0, 0, route.call().action(), null, null, route.call());
    evaluator = new CheckEvaluator(Trace.OFF, command, null);
    variables.put("config", (Struct) program.config()::get);
    variables.put("body", ReturnScope.plain(body));
    variables.put("headers", headers);
    variables.put("now", now.truncatedTo(ChronoUnit.MICROS));
    variables.put("today", LocalDate.ofInstant(now, program.timeZone()));
  }

  /** Whether the route's {@code when} is absent or true. */
  public boolean applies() {
    return refusing(() -> evaluator.applies(Stage.PAYLOAD, route.token(), route.when(), this));
  }

  public String tenant() {
    Expression tenant = route.tenant();
    return tenant == null ? DEFAULT_TENANT : refusing(() -> tenant(tenant));
  }

  public ActionCommand command() {
    Decision.EvaluatedCall call =
        refusing(() -> evaluator.evaluateCall(Stage.PAYLOAD, route.call(), this));
    return new ActionCommand(call.action(), call.id(), null, Values.of(call.payload()), Map.of());
  }

  @Override
  public @Nullable Object variable(String name) {
    return variables.get(name);
  }

  @Override
  public StepBudget budget() {
    return budget;
  }

  private String tenant(Expression tenant) {
    if (evaluator.evaluate(Stage.PAYLOAD, route.token(), tenant, this) instanceof String name
        && NameRules.isValid(name, Actor.MAX_TENANT_LENGTH)) {
      return name;
    }
    throw evaluator.failed(
        Stage.PAYLOAD,
        route.token(),
        tenant,
        "a tenant is text, which " + NameRules.rule(Actor.MAX_TENANT_LENGTH));
  }

  private static <T> T refusing(Supplier<T> evaluation) {
    return CheckEvaluator.outsideDecision("An inbound route's", evaluation);
  }
}
