package dev.docket.internal.web.route;

import dev.docket.action.RecordExplanation;
import dev.docket.api.Docket;
import dev.docket.effect.CancelEffect;
import dev.docket.effect.EffectSummary;
import dev.docket.effect.ExplainEffect;
import dev.docket.effect.ListEffects;
import dev.docket.effect.ReadBroadcasts;
import dev.docket.effect.RetryEffect;
import dev.docket.identity.Actor;
import dev.docket.identity.Caller;
import dev.docket.internal.delivery.subscription.RealtimeBroadcaster;
import dev.docket.internal.web.http.DocketHeaders;
import dev.docket.internal.web.http.ServerCapacity;
import dev.docket.internal.web.stream.ServerSentEventId;
import dev.docket.internal.web.stream.ServerSentEventStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Lets operators inspect, retry and cancel effects, and streams {@code realtime@1} events. */
@RestController
final class EffectRoutes {

  private final Docket docket;
  private final RealtimeBroadcaster broadcaster;
  private final ServerCapacity capacity;

  EffectRoutes(Docket docket, RealtimeBroadcaster broadcaster, ServerCapacity capacity) {
    this.capacity = capacity;
    this.docket = docket;
    this.broadcaster = broadcaster;
  }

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

  @GetMapping("/realtime")
  void stream(
      Caller caller,
      @RequestParam(required = false) @Nullable String channel,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    String last = DocketHeaders.text(request, ServerSentEventId.HEADER);
    ServerSentEventId position =
        last == null || last.isEmpty()
            ? ServerSentEventId.endOf(docket.call(new ReadBroadcasts(caller.actor(), null, null)))
            : ServerSentEventId.parse(last);
    new ServerSentEventStream(
            broadcaster, caller, channel, position, capacity.reserveStream(caller.actor()))
        .open(request, response);
  }
}
