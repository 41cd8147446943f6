package dev.docket.internal.delivery.adapter;

import dev.docket.action.ActionRequest;
import dev.docket.internal.delivery.signature.StandardWebhooks;
import dev.docket.internal.json.Json;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.port.ResultFilter;
import dev.docket.port.Target;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;

/**
 * Posts a structured CloudEvent, signed as Standard Webhooks specifies. The result is the reply's
 * JSON. The clock dates signatures, which receivers compare with their own.
 */
public record WebhookAdapter(Clock clock) implements BuiltInAdapter {
  /** The least that Standard Webhooks allows. */
  private static final int MIN_KEY_BYTES = 24;

  private static final Outcome TOO_LONG =
      Outcome.unreadable("The reply is more than " + HttpSender.MAX_REPLY_BYTES + " bytes.");

  @Override
  public String name() {
    return "webhook@1";
  }

  @Override
  public Map<String, Object> features() {
    return Map.of(
        "format",
        "cloudevents-1.0",
        "signature",
        "standard-webhooks-v1",
        "maxReplyBytes",
        HttpSender.MAX_REPLY_BYTES);
  }

  @Override
  public Optional<String> obstacle(Target target) {
    return target
        .missing("url", "secret")
        .or(() -> HttpSender.checkAddress(target, "url"))
        .or(() -> StandardWebhooks.checkKeys(target, MIN_KEY_BYTES));
  }

  @Override
  public Outcome deliver(Delivery delivery) throws InterruptedException {
    byte[] body = CloudEvents.encode(delivery);
    var request =
        HttpRequest.newBuilder(URI.create(delivery.target().require("url")))
            .header("Content-Type", CloudEvents.MEDIA_TYPE)
            .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    new StandardWebhooks()
        .sign(delivery.effectId(), body, delivery.target(), clock.instant())
        .forEach(request::header);
    if (delivery.traceparent() != null) {
      request.header(ActionRequest.Lineage.TRACEPARENT, delivery.traceparent());
    }
    return HttpSender.send(
        request,
        delivery,
        clock,
        reply -> reply.isPresent() ? read(reply.get(), delivery.resultFilter()) : TOO_LONG);
  }

  private static Outcome read(byte[] reply, ResultFilter filter) {
    try (JsonParser parser = Json.MAPPER.createParser(reply)) {
      if (parser.nextToken() == null) {
        return Outcome.delivered();
      }
      JsonNode result = filter.read(parser);
      if (parser.nextToken() == null) {
        return new Outcome.Delivered(result);
      }
    } catch (JacksonException | NumberFormatException notJson) {
      // Its message would repeat the receiver's words.
    }
    return Outcome.unreadable("The reply is not JSON in UTF-8.");
  }
}
