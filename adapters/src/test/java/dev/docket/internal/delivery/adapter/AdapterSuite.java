package dev.docket.internal.delivery.adapter;

import dev.docket.api.Docket;
import dev.docket.delivery.Targets;
import dev.docket.fixtures.conformance.EffectConformance;
import dev.docket.internal.assembly.TestRuntimes;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.port.Target;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.node.ObjectNode;

/** The conformance suite on a Docket of its own. */
abstract class AdapterSuite extends EffectConformance {
  DatabaseVendor vendor() {
    return DatabaseVendor.H2;
  }

  @Override
  protected Docket start(Clock clock, List<Object> adapters) {
    Map<String, String> prefixed = new HashMap<>();
    settings().forEach((key, value) -> prefixed.put(TARGET + "." + key, value));
    DocketSettings base =
        DocketSettings.of(TestDatabases.create(vendor())).with(new Targets(prefixed));
    return TestRuntimes.start(base, clock, adapters);
  }

  @Override
  protected void deliverDue() {
    ((DocketRuntime) docket).deliverDue();
  }

  /** One attempt, with no Docket around it. The payload is JSON with single quotes. */
  Outcome attempt(String payload, String... changedSettings) throws Exception {
    return adapter().deliver(delivery(payload, changedSettings));
  }

  Delivery delivery(String payload, String... changedSettings) {
    Map<String, String> settings = new HashMap<>(settings());
    for (int i = 0; i < changedSettings.length; i += 2) {
      settings.put(changedSettings[i], changedSettings[i + 1]);
    }
    return new Delivery(
        UUID.randomUUID().toString(),
        tenant(),
        "work",
        "m.thing.identity.create",
        "a",
        "r",
        "c",
        "sender",
        NOW,
        new Target(TARGET, settings),
        (ObjectNode) Json.parse(payload.replace('\'', '"')),
        1,
        Duration.ofSeconds(20));
  }

  String tenant() {
    return as("sender").tenant();
  }

  static String verdict(Outcome outcome) {
    return outcome instanceof Outcome.Passing passing
        ? "passing " + passing.failure().code()
        : outcome instanceof Outcome.Permanent permanent
            ? "permanent " + permanent.failure().code()
            : outcome instanceof Outcome.Unreadable ? "unreadable" : "delivered";
  }

  static int freePort() {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
