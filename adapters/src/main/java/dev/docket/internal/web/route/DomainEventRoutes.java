package dev.docket.internal.web.route;

import dev.docket.api.Docket;
import dev.docket.effect.ReadDomainEvents;
import dev.docket.identity.Actor;
import dev.docket.identity.Caller;
import dev.docket.internal.delivery.subscription.DomainEventFeed;
import dev.docket.internal.routing.TenantLogs;
import dev.docket.internal.web.http.DocketHeaders;
import dev.docket.internal.web.stream.DomainEventStreamSource;
import dev.docket.internal.web.stream.EventStreams;
import dev.docket.internal.web.stream.ServerSentEventId;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A tenant's domain events from a token on, in pages or as server-sent events. */
@RestController
record DomainEventRoutes(Docket docket, TenantLogs logs, EventStreams streams) {
  @GetMapping("/events")
  ReadDomainEvents.Page page(
      Actor actor,
      @RequestParam(required = false) @Nullable String after,
      @RequestParam(defaultValue = "" + ReadDomainEvents.DEFAULT_LIMIT) int limit) {
    return docket.call(new ReadDomainEvents(actor, after, limit));
  }

  @GetMapping("/events/live")
  void stream(
      Caller caller,
      @RequestParam(required = false) @Nullable String after,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    String last = DocketHeaders.text(request, ServerSentEventId.HEADER);
    String token = page(caller.actor(), last == null || last.isEmpty() ? after : last, 0).token();
    DomainEventFeed feed = logs.holding(caller.actor().tenant()).domainEvents();
    streams.serve(
        caller, new DomainEventStreamSource(feed, caller.actor(), token), request, response);
  }
}
