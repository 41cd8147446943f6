package dev.docket.internal.web.route;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRecord;
import dev.docket.action.Status;
import dev.docket.api.Docket;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.inbound.InboundMessage;
import dev.docket.inbound.ReceiveMessage;
import dev.docket.internal.web.http.Anonymous;
import dev.docket.internal.web.http.Body;
import dev.docket.internal.web.http.ErrorResponseWriter;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Takes inbound webhooks. A sender learns whether to try again, and never why. */
@RestController
record WebhookRoute(Docket docket) {
  @Anonymous
  @PostMapping("/inbound/{module}/{name}")
  Map<String, ReceiveMessage.Result> receive(
      @PathVariable String module,
      @PathVariable String name,
      @Body(maxBytes = InboundMessage.MAX_BYTES) byte[] body,
      HttpServletRequest http) {
    ReceiveMessage.Answer answer =
        docket.call(
            new ReceiveMessage(module + "." + name, new InboundMessage(headers(http), body)));
    Problem error = answer.error();
    if (error == null) {
      return Map.of("result", answer.result());
    }
    ActionRecord record = answer.record();
    Problem told =
        record != null && record.status() == Status.FAILED
            ? ErrorResponseWriter.problemForStatus(500)
            : ErrorCode.MESSAGE_REFUSED
                .problem("The message was not applied. It may be sent again.")
                .asRetryable();
    throw new RefusedException(
        told.withMetadata(
            "errorId",
            record == null ? requireNonNull(error.metadata().get("errorId")) : record.recordId()));
  }

  /** The container reads header bytes as Latin-1. */
  private static Map<String, String> headers(HttpServletRequest http) {
    Map<String, String> headers = new HashMap<>();
    for (String name : Collections.list(http.getHeaderNames())) {
      String value = String.join(", ", Collections.list(http.getHeaders(name)));
      headers.put(name, new String(value.getBytes(ISO_8859_1), UTF_8));
    }
    return headers;
  }
}
