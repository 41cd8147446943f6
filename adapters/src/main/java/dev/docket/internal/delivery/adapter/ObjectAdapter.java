package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.port.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes a document under a key, to a folder or to an S3 bucket. Each tenant's keys have a prefix
 * of their own.
 */
public final class ObjectAdapter implements BuiltInAdapter {
  private static final Pattern MEDIA_TYPE =
      Pattern.compile("[\\w.+-]{1,127}/[\\w.+-]{1,127}(; ?[\\w-]+=[\\w.-]+){0,4}");

  private final S3Client s3;

  /** The clock dates signatures, which the server compares with its own. */
  public ObjectAdapter(Clock clock) {
    this.s3 = new S3Client(clock);
  }

  @Override
  public String name() {
    return "object@1";
  }

  @Override
  public boolean isOrdered() {
    return true;
  }

  @Override
  public Map<String, Object> features() {
    return Map.of("stores", List.of("folder", "s3"));
  }

  @Override
  public Optional<String> obstacle(Target target) {
    if (target.get("folder").isPresent() == target.get("url").isPresent()) {
      return Optional.of("Set either " + target.key("folder") + " or " + target.key("url") + ".");
    }
    return target.get("folder").isPresent() ? Optional.empty() : S3Client.obstacle(target);
  }

  @Override
  public Outcome deliver(Delivery delivery) throws InterruptedException {
    List<String> key =
        ObjectKey.segments(delivery.tenant(), delivery.text("key").orElse("")).orElse(null);
    JsonNode given = delivery.payload().path("content");
    String mediaType =
        delivery
            .text("mediaType")
            .orElse(given.isString() ? "text/plain; charset=utf-8" : "application/json");
    if (key == null || !MEDIA_TYPE.matcher(mediaType).matches()) {
      return Outcome.permanent(
          "PAYLOAD_INVALID",
          key == null ? ObjectKey.RULE : "mediaType must be a media type, such as text/csv.");
    }
    byte[] content = given.isString() ? given.stringValue().getBytes(UTF_8) : Json.bytes(given);
    ObjectNode result =
        Json.object()
            .put("key", String.join("/", key))
            .put("bytes", content.length)
            .put("sha256", Sha256.hex(content));
    if (delivery.target().get("folder").isEmpty()) {
      return s3.put(delivery, key, mediaType, content, result);
    }
    try {
      FolderWriter.write(
          Path.of(delivery.target().require("folder")), key, content, delivery.effectId());
      return new Outcome.Delivered(result);
    } catch (IOException failed) {
      return Outcome.passing(
          "WRITE_FAILED",
          "The document could not be written (" + failed.getClass().getSimpleName() + ").");
    }
  }
}
