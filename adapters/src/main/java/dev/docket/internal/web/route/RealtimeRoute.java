package dev.docket.internal.web.route;

import dev.docket.api.Docket;
import dev.docket.effect.ReadBroadcasts;
import dev.docket.identity.Caller;
import dev.docket.internal.delivery.subscription.RealtimeBroadcaster;
import dev.docket.internal.routing.TenantLogs;
import dev.docket.internal.web.http.DocketHeaders;
import dev.docket.internal.web.stream.BroadcastEventSource;
import dev.docket.internal.web.stream.EventStreams;
import dev.docket.internal.web.stream.ServerSentEventId;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Streams what {@code realtime@1} effects publish, as server-sent events. */
@RestController
record RealtimeRoute(Docket docket, TenantLogs logs, EventStreams streams) {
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
    RealtimeBroadcaster broadcaster = logs.holding(caller.actor().tenant()).broadcaster();
    var source = new BroadcastEventSource(broadcaster, caller.actor(), channel, position);
    streams.serve(caller, source, request, response);
  }
}
