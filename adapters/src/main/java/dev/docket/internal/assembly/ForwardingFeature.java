package dev.docket.internal.assembly;

import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.api.Request;
import dev.docket.delivery.Targets;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.WorkerRegistry;
import dev.docket.internal.action.execution.ActionExecutor;
import dev.docket.internal.node.Node;
import dev.docket.internal.node.Roster;
import dev.docket.internal.node.WriterLease;
import dev.docket.internal.node.WriterRole;
import dev.docket.internal.node.channel.PeerAcceptor;
import dev.docket.internal.node.channel.PeerNetwork;
import dev.docket.internal.node.channel.PeerSocket;
import dev.docket.internal.node.channel.TcpNetwork;
import dev.docket.internal.node.forwarding.CommandForwarder;
import dev.docket.internal.node.forwarding.CommandReceiver;
import dev.docket.internal.node.forwarding.ForwardedCommand;
import dev.docket.internal.node.forwarding.Forwarding;
import dev.docket.internal.node.forwarding.HolderConnector;
import dev.docket.internal.store.WriteBehind;
import dev.docket.internal.support.Correlation;
import dev.docket.internal.support.Router;
import dev.docket.internal.tenancy.TenantScope;
import dev.docket.internal.transport.CapacityMeters;
import dev.docket.maintenance.ListNodes;
import dev.docket.port.EffectAdapter;
import dev.docket.runtime.DocketSettings;
import java.net.URI;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Wires up forwarding to and from the other nodes of a shared log. */
public final class ForwardingFeature implements PeerAcceptor, AutoCloseable {
  private final WriterLease lease;
  private final Docket local;
  private final ActionFeature actions;
  private final HolderConnector connector;
  private final CommandReceiver receiver;

  ForwardingFeature(
      DocketSettings settings,
      WriterLease lease,
      WriteBehind writeBehind,
      Router router,
      ActionFeature actions,
      CapacityMeters meters) {
    this.lease = lease;
    this.actions = actions;
    local = router.local();
    connector =
        new HolderConnector(lease, settings.adapter(PeerNetwork.class).orElseGet(TcpNetwork::new));
    receiver = new CommandReceiver(lease, this::handle, writeBehind);
    if (settings.adapter(Forwarding.class).isEmpty()) {
      router.routeThrough(
          new CommandForwarder(
              connector,
              local,
              this::handle,
              settings.clock(),
              settings.queueLength(),
              LogShare.in(settings).heapBytes(),
              meters));
      lease.announce(self -> self.withAdapters(adapterNames(settings, actions)));
      writeBehind.follow(connector);
      lease.afterHeartbeat(connector::follow);
      connector.follow();
    }
  }

  /** All that the settings add to a decision or a delivery, by name alone. */
  private static Set<String> adapterNames(DocketSettings settings, ActionFeature actions) {
    Set<String> names = new HashSet<>();
    actions.installed().policies().forEach(name -> names.add("policy " + name));
    actions.installed().functions().forEach(name -> names.add("function " + name));
    settings.adapters(EffectAdapter.class).forEach(own -> names.add("effect " + own.name()));
    Targets.merge(settings.adapters(Targets.class))
        .keys()
        .forEach(key -> names.add("docket.targets." + key));
    Stream.of(WorkerRegistry.class, GraphVerifier.class)
        .filter(port -> settings.adapter(port).isPresent())
        .forEach(port -> names.add(port.getSimpleName()));
    return names;
  }

  CompletableFuture<?> handle(ForwardedCommand forwarded, BooleanSupplier triedElsewhere) {
    var record = new ActionExecutor.AssignedRecord(forwarded.recordId(), triedElsewhere);
    Request<?> command = forwarded.command();
    return Correlation.during(
        forwarded.correlationId(),
        () ->
            command instanceof ExecuteActions execute
                ? Router.safely(() -> actions.execute(execute, record))
                : TenantScope.during(command.actor().tenant(), () -> local.submit(command)));
  }

  /** The node to which this one's commands are going, if they are going to another. */
  public Optional<Node> forwardsTo() {
    return connector.holder();
  }

  WriterRole role() {
    if (lease.isHeld()) {
      return WriterRole.HOLDER;
    }
    // The roster has the holder as it is now, and the connection as it was.
    return forwardsTo().isPresent() && lease.roster().holder().filter(Node::delivers).isPresent()
        ? WriterRole.STANDBY
        : WriterRole.INDEPENDENT;
  }

  Stream<ListNodes.Entry> nodes(String log) {
    Roster roster = lease.renew();
    return roster.live().stream()
        .map(
            node ->
                new ListNodes.Entry(
                    log,
                    node.id().toString(),
                    Objects.toString(node.address(), null),
                    node.format(),
                    roster.holder().filter(node::equals).isPresent(),
                    node.id().equals(lease.self().id())));
  }

  void delivers(boolean on) {
    lease.announce(self -> self.withDelivery(on));
  }

  void advertise(@Nullable URI address) {
    lease.announce(self -> self.withAddress(address));
  }

  void drain() {
    receiver.drain();
  }

  @Override
  public Optional<Consumer<PeerSocket>> receiver(String nodeId) {
    return lease.self().id().toString().equals(nodeId)
        ? Optional.of(receiver::serve)
        : Optional.empty();
  }

  @Override
  public void close() {
    receiver.close();
    connector.close();
  }
}
