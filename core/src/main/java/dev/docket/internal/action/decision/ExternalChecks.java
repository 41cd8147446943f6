package dev.docket.internal.action.decision;

import dev.docket.decision.FunctionCall;
import dev.docket.decision.PolicyQuestion;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.json.Json;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * What a decision asks beyond the instances: bound policies and functions, uploads, and whether an
 * effect can be delivered. On replay the seed supplies the answers. An adapter's fault is thrown,
 * and is not a refusal.
 */
public interface ExternalChecks {
  /**
   * For use without adapters: every bound policy refuses, every function gives null, and every
   * effect counts as deliverable.
   */
  ExternalChecks NONE =
      of(question -> false, call -> Json.NODES.nullNode(), effect -> Optional.empty());

  static ExternalChecks of(
      Predicate<PolicyQuestion> policies,
      Function<FunctionCall, JsonNode> functions,
      Function<EffectDeclaration, Optional<String>> obstacles) {
    return new ExternalChecks() {
      @Override
      public JsonNode answer(FunctionCall call, String digest) {
        return functions.apply(call);
      }

      @Override
      public boolean permits(PolicyQuestion question) {
        return policies.test(question);
      }

      @Override
      public Optional<String> undeliverableReason(EffectDeclaration effect) {
        return obstacles.apply(effect);
      }
    };
  }

  /** The file behind a handle, if the request's sender uploaded it and it has not expired. */
  default Optional<FileValue> upload(String handle) {
    return Optional.empty();
  }

  /** Whether a bound policy lets the command go on. */
  boolean permits(PolicyQuestion question);

  /**
   * What a bound function returns.
   *
   * @param digest of the function's name and declaration, and the call's arguments
   */
  JsonNode answer(FunctionCall call, String digest);

  /**
   * Why the effect cannot be delivered with the present configuration, such as a target that is not
   * set. Empty if it can be.
   */
  Optional<String> undeliverableReason(EffectDeclaration effect);
}
