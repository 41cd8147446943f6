package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Json;
import dev.docket.port.Delivery;
import java.net.URLEncoder;
import tools.jackson.databind.node.ObjectNode;

/** An effect as a CloudEvent in the structured mode, which is the same on every attempt. */
public final class CloudEvents {
  static final String MEDIA_TYPE = "application/cloudevents+json; charset=utf-8";

  private CloudEvents() {}

  static byte[] encode(Delivery delivery) {
    return Json.text(of(delivery)).getBytes(UTF_8);
  }

  public static ObjectNode of(Delivery delivery) {
    return Json.object()
        .put("specversion", "1.0")
        .put("id", delivery.effectId())
        .put("source", "/docket/" + URLEncoder.encode(delivery.tenant(), UTF_8).replace("+", "%20"))
        .put("type", delivery.action() + "." + delivery.name())
        .put("subject", delivery.instanceId())
        .put("time", delivery.plannedAt().toString())
        .put("tenant", delivery.tenant())
        .put("correlationid", delivery.correlationId())
        .put("causationid", delivery.recordId())
        .put("datacontenttype", "application/json")
        .set("data", delivery.payload());
  }
}
