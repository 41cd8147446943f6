package dev.docket.internal.transport;

import dev.docket.action.ActionRequest;
import io.micrometer.common.KeyValues;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Continues W3C traces through Micrometer's observations. With no registry it only passes a trace
 * on. A span's tags leave the process and cannot be erased, so they hold only the program's names
 * and the ids that Docket made.
 */
public record Tracing(ObservationRegistry registry) {
  public static final Tracing OFF = new Tracing(ObservationRegistry.NOOP);

  /**
   * A step under way.
   *
   * @param traceparent what the work that follows from it continues
   * @param receipt its parent, if the trace came from another thread, process or time
   */
  public record Span(Observation observation, Observation receipt, @Nullable String traceparent) {
    public void end(String outcome) {
      observation.lowCardinalityKeyValue("docket.outcome", outcome).stop();
      receipt.stop();
    }
  }

  public boolean isOn() {
    return !registry.isNoop();
  }

  /**
   * Starts a span below the thread's observation, or else below {@code traceparent}. An observation
   * either reads a header or writes one, so continuing a header takes two.
   */
  public Span start(String name, @Nullable String traceparent, Supplier<KeyValues> tags) {
    if (!isOn()) {
      return new Span(Observation.NOOP, Observation.NOOP, traceparent);
    }
    Map<String, String> headers = new HashMap<>();
    var sender =
        new SenderContext<Map<String, String>>(
            (map, key, value) -> headers.put(key, value), Kind.PRODUCER);
    sender.setCarrier(headers);
    Observation observation = Observation.createNotStarted(name, () -> sender, registry);
    Observation receipt = Observation.NOOP;
    if (traceparent != null && registry.getCurrentObservation() == null) {
      var receiver = new ReceiverContext<Map<String, String>>(Map::get, Kind.CONSUMER);
      receiver.setCarrier(Map.of(ActionRequest.Lineage.TRACEPARENT, traceparent));
      receipt = Observation.start("docket.receive", () -> receiver, registry);
      observation.parentObservation(receipt);
    }
    observation.lowCardinalityKeyValues(tags.get()).start();
    return new Span(
        observation, receipt, headers.getOrDefault(ActionRequest.Lineage.TRACEPARENT, traceparent));
  }
}
