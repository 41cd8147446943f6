package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRequest;
import dev.docket.internal.json.Json;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.port.Target;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/**
 * One target's producer. The client's messages may quote an address or a secret, so a failure gives
 * only its exception's class.
 */
final class KafkaPublisher implements AutoCloseable {
  /** The client's settings that a target may give. Any other could break order or durability. */
  private static final Pattern PASSED_ON =
      Pattern.compile(
          "(ssl|sasl)\\..*|bootstrap\\.servers|security\\.protocol|client\\.id|max\\.request\\.size");

  private static final Pattern SERVER = Pattern.compile("\\s*\\S+:[0-9]{1,5}\\s*");

  private @Nullable Producer<byte[], byte[]> producer;

  static Optional<String> checkSettings(Target target) {
    Map<String, String> settings = settings(target);
    if (!Stream.of(target.require("bootstrap.servers").split(",", -1))
        .allMatch(SERVER.asMatchPredicate())) {
      return Optional.of(
          target.key("bootstrap.servers") + " must be host:port, or several with commas between.");
    }
    return ProducerConfig.configDef().validate(settings).stream()
        .filter(value -> settings.containsKey(value.name()) && !value.errorMessages().isEmpty())
        .map(value -> target.key(value.name()) + " has a value that Kafka's client does not take.")
        .findFirst()
        .or(() -> checkProtocol(target, settings, "ssl"))
        .or(() -> checkProtocol(target, settings, "sasl"));
  }

  /** The client would ignore such settings, and send in clear or unauthenticated. */
  private static Optional<String> checkProtocol(
      Target target, Map<String, String> settings, String layer) {
    String protocol = settings.getOrDefault("security.protocol", "").toLowerCase(Locale.ROOT);
    return !protocol.contains(layer)
            && settings.keySet().stream().anyMatch(name -> name.startsWith(layer + "."))
        ? Optional.of(
            "%s must turn on %s, since the target has settings for it."
                .formatted(target.key("security.protocol"), layer.toUpperCase(Locale.ROOT)))
        : Optional.empty();
  }

  private static Map<String, String> settings(Target target) {
    Map<String, String> settings = new HashMap<>();
    ProducerConfig.configNames().stream()
        .filter(PASSED_ON.asMatchPredicate())
        .forEach(name -> target.get(name).ifPresent(value -> settings.put(name, value)));
    return settings;
  }

  Outcome publish(Delivery delivery) throws InterruptedException {
    var message =
        new ProducerRecord<>(
            delivery.target().require("topic"),
            delivery.instanceId().getBytes(UTF_8),
            CloudEvents.encode(delivery));
    message.headers().add("content-type", CloudEvents.MEDIA_TYPE.getBytes(UTF_8));
    if (delivery.traceparent() != null) {
      message
          .headers()
          .add(ActionRequest.Lineage.TRACEPARENT, delivery.traceparent().getBytes(UTF_8));
    }
    try {
      var stored = open(delivery).send(message).get();
      return new Outcome.Delivered(
          Json.object().put("partition", stored.partition()).put("offset", stored.offset()));
    } catch (ExecutionException failed) {
      return outcomeOf(requireNonNull(failed.getCause()));
    } catch (KafkaException failed) {
      return outcomeOf(NestedExceptionUtils.getMostSpecificCause(failed));
    }
  }

  private static Outcome outcomeOf(Throwable failure) {
    String cause = " (" + failure.getClass().getSimpleName() + ").";
    if (failure instanceof RecordTooLargeException || failure instanceof InvalidRecordException) {
      return Outcome.permanent("RECORD_REFUSED", "The topic does not take this event" + cause);
    }
    if (failure instanceof RetriableException || failure instanceof InterruptedException) {
      return Outcome.passing(
          "UNREACHABLE", "No broker took the event. Check the servers and the topic" + cause);
    }
    return Outcome.passing(
        "KAFKA_REFUSED", "Check the target's credentials, certificates and permissions" + cause);
  }

  private synchronized Producer<byte[], byte[]> open(Delivery delivery) {
    if (producer == null) {
      // The client first waits for the topic and then for the broker, both within one attempt.
      int halfMs = (int) Math.max(1, delivery.timeout().toMillis() / 2);
      Map<String, Object> settings = new HashMap<>(settings(delivery.target()));
      settings.putIfAbsent(ProducerConfig.CLIENT_ID_CONFIG, "docket-" + delivery.target().name());
      settings.put(ProducerConfig.ACKS_CONFIG, "all");
      // Repeats are allowed, and an idempotent producer stays failed after a refused login.
      settings.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, false);
      settings.put(ProducerConfig.ENABLE_METRICS_PUSH_CONFIG, false);
      settings.put(ProducerConfig.METRIC_REPORTER_CLASSES_CONFIG, List.of());
      settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
      settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, halfMs);
      settings.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, halfMs);
      settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, halfMs);
      producer =
          new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }
    return producer;
  }

  @Override
  public synchronized void close() {
    if (producer != null) {
      producer.close(Duration.ZERO);
      producer = null;
    }
  }
}
