package dev.docket.internal.web.route;

import dev.docket.action.RecordExplanation;
import dev.docket.api.Docket;
import dev.docket.effect.CancelEffect;
import dev.docket.effect.EffectSummary;
import dev.docket.effect.ExplainEffect;
import dev.docket.effect.ListEffects;
import dev.docket.effect.RetryEffect;
import dev.docket.identity.Actor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Lets operators inspect, retry and cancel effects. */
@RestController
record EffectRoutes(Docket docket) {

  @GetMapping("/effects")
  ListEffects.Page list(
      Actor actor,
      @RequestParam(required = false) @Nullable String status,
      @RequestParam(required = false) @Nullable String target,
      @RequestParam(required = false) @Nullable Long before,
      @RequestParam(defaultValue = "" + ListEffects.DEFAULT_LIMIT) int limit) {
    return docket.call(new ListEffects(actor, status, target, before, limit));
  }

  @GetMapping("/effects/{effectId}")
  RecordExplanation.Effect explain(Actor actor, @PathVariable String effectId) {
    return docket.call(new ExplainEffect(actor, effectId));
  }

  @PostMapping("/effects/{effectId}/retry")
  EffectSummary retry(Actor actor, @PathVariable String effectId) {
    return docket.call(new RetryEffect(actor, effectId));
  }

  @PostMapping("/effects/{effectId}/cancel")
  EffectSummary cancel(Actor actor, @PathVariable String effectId) {
    return docket.call(new CancelEffect(actor, effectId));
  }
}
