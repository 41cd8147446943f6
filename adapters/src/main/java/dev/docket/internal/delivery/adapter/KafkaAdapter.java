package dev.docket.internal.delivery.adapter;

import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.port.Target;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.springframework.util.ClassUtils;

/**
 * Publishes a CloudEvent to a topic, keyed by its instance. Kafka's client is optional, so only
 * {@link KafkaPublisher} names its classes, and they load only once a program uses this adapter.
 */
public final class KafkaAdapter implements BuiltInAdapter, AutoCloseable {
  private static final Pattern TOPIC = Pattern.compile("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}");

  private final Map<String, KafkaPublisher> byTarget = new ConcurrentHashMap<>();

  @Override
  public String name() {
    return "kafka@1";
  }

  @Override
  public boolean isOrdered() {
    return true;
  }

  @Override
  public Map<String, Object> features() {
    return Map.of("format", "cloudevents-1.0");
  }

  @Override
  public Optional<String> obstacle(Target target) {
    if (!ClassUtils.isPresent(
        "org.apache.kafka.clients.producer.KafkaProducer", getClass().getClassLoader())) {
      return Optional.of("kafka@1 needs the dependency org.apache.kafka:kafka-clients.");
    }
    return target
        .missing("bootstrap.servers", "topic")
        .or(
            () ->
                TOPIC.matcher(target.require("topic")).matches()
                    ? Optional.empty()
                    : Optional.of(
                        target.key("topic")
                            + " must be up to 249 ASCII letters, digits, '.', '_' and '-'."))
        .or(() -> KafkaPublisher.checkSettings(target));
  }

  @Override
  public Outcome deliver(Delivery delivery) throws InterruptedException {
    return byTarget
        .computeIfAbsent(delivery.target().name(), name -> new KafkaPublisher())
        .publish(delivery);
  }

  @Override
  public void close() {
    // A method reference would load the publisher's class, even with none to close.
    for (KafkaPublisher publisher : byTarget.values()) {
      publisher.close();
    }
  }
}
