package dev.docket.internal.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.delivery.Targets;
import dev.docket.error.StartupException;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.delivery.adapter.KafkaAdapter;
import dev.docket.internal.projection.outbox.DeliveryLane;
import dev.docket.link.Installed;
import dev.docket.port.Capabilities;
import dev.docket.port.EffectAdapter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The installed effect adapters, and the route to each target that a program names. */
public final class EffectAdapterRegistry implements AutoCloseable {
  private static final Pattern NAME =
      Pattern.compile("[A-Za-z][A-Za-z0-9_.-]{0,63}@[1-9][0-9]{0,8}");

  private final Map<String, EffectAdapter> adapters = new TreeMap<>();
  private final Targets targets;

  /** Needs no bound, since only deployed programs add keys. */
  private final Map<DeliveryLane, DeliveryRoute> routes = new ConcurrentHashMap<>();

  /** An application's adapter takes the place of a built-in one of the same name. */
  public EffectAdapterRegistry(
      List<EffectAdapter> builtIn, List<EffectAdapter> own, Targets targets) {
    this.targets = targets;
    for (EffectAdapter adapter : own) {
      if (!NAME.matcher(adapter.name()).matches()) {
        throw new StartupException(
            "The effect adapter "
                + adapter.getClass().getName()
                + " must be named as name@version, such as sms@1.");
      }
      if (adapters.put(adapter.name(), adapter) != null) {
        throw new StartupException("Two effect adapters are named " + adapter.name() + ".");
      }
    }
    builtIn.forEach(adapter -> adapters.putIfAbsent(adapter.name(), adapter));
  }

  /** What the linker checks programs against. */
  public Map<String, Installed.EffectAdapter> declarations() {
    return adapters.values().stream()
        .collect(Collectors.toMap(EffectAdapter::name, EffectAdapter::declaration));
  }

  public List<Capabilities> capabilities() {
    return adapters.values().stream().map(EffectAdapter::capabilities).toList();
  }

  public Optional<String> obstacle(EffectDeclaration effect) {
    return obstacle(new DeliveryLane(effect.adapter(), requireNonNullElse(effect.target(), "")));
  }

  Optional<String> obstacle(DeliveryLane lane) {
    return adapters.containsKey(lane.adapter())
        ? route(lane).obstacle()
        : Optional.of("the adapter " + lane.adapter() + " is not installed.");
  }

  /** The lane's adapter must be installed. */
  DeliveryRoute route(DeliveryLane lane) {
    return routes.computeIfAbsent(
        lane,
        key ->
            DeliveryRoute.of(
                requireNonNull(adapters.get(lane.adapter())), targets.named(lane.target())));
  }

  /** An application closes its own adapters. */
  @Override
  public void close() {
    for (EffectAdapter adapter : adapters.values()) {
      if (adapter instanceof KafkaAdapter kafka) {
        kafka.close();
      }
    }
  }
}
