package dev.docket.internal.node;

import static dev.docket.testing.Polling.await;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.fixtures.RecordingAdapter;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.jdbc.Location;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.runtime.NodeSettings;
import dev.docket.source.ProgramSource;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** A node with a small program, and the means to watch and disturb it. */
final class TestNode implements AutoCloseable {
  static final NodeSettings LISTENING = NodeSettings.listening("127.0.0.1:0");

  private static final String PROGRAM =
      """
      blueprint: notes
      roles: [clerk]
      modules:
        desk:
          entities:
            note:
              facets:
                identity:
                  fields: {title: {type: string}}
                  actions:
                    create: {roles: [clerk]}
                    announce:
                      roles: [clerk]
                      effects:
                        tell: {adapter: note@1, payload: {title: self.title}}
              projections:
                list: {roles: [clerk], fields: [title]}
      """;

  final MeterRegistry meters = new SimpleMeterRegistry();
  final ObservedNetwork network = new ObservedNetwork();
  final FreezableConnections connections = new FreezableConnections();
  final RecordingAdapter effects = new RecordingAdapter("note@1");
  final DocketAssembly docket;

  TestNode(Location location, Object... adapters) {
    this(location, settings -> settings.withAll(List.of(adapters)));
  }

  TestNode(Location location, UnaryOperator<DocketSettings> more) {
    docket =
        DocketAssembly.start(
            more.apply(
                DocketSettings.of(location)
                    .withAll(List.of(meters, network, effects))
                    .withConnections(connections)));
    docket.deployFile(ProgramSource.ofTexts(Map.of("notes.yaml", PROGRAM)));
  }

  /** In a tenant of its own. */
  static Actor newClerk() {
    return Actor.of("clerk", UUID.randomUUID().toString(), "clerk", Roles.AUDITOR, Roles.OPERATOR);
  }

  static ExecuteActions creating(Actor actor, String title) {
    return new ExecuteActions(
        actor,
        ActionRequest.of(ActionCommand.of("desk.note.create", null, Map.of("title", title))));
  }

  ActionRecord create(Actor actor, String title) {
    return docket.call(creating(actor, title));
  }

  List<String> titles(Actor actor) {
    return docket.call(new RunQuery(actor, QueryRequest.of("desk.note", "list"))).rows().stream()
        .map(row -> row.text("title"))
        .toList();
  }

  WriterLease lease() {
    return docket.engine().lease().orElseThrow();
  }

  boolean forwards() {
    return docket.logs().main().forwarding().orElseThrow().forwardsTo().isPresent();
  }

  /** A slow start may have let the other's lease lapse, and this node take it. */
  void leaveLeaseTo(TestNode holder) {
    URI address = lease().self().address();
    lease().announce(self -> self.withAddress(null));
    awaitForwardingTo(holder);
    lease().announce(self -> self.withAddress(address));
  }

  void awaitForwardingTo(TestNode holder) {
    UUID id = holder.lease().self().id();
    await(
        () ->
            holder.lease().isHeld()
                && docket
                    .logs()
                    .main()
                    .forwarding()
                    .orElseThrow()
                    .forwardsTo()
                    .filter(node -> node.id().equals(id))
                    .isPresent());
  }

  /** The sum of the counters with that name and tags. */
  long count(String name, String... tags) {
    return (long)
        meters.find(name).tags(tags).counters().stream().mapToDouble(Counter::count).sum();
  }

  @Override
  public void close() {
    connections.thaw();
    docket.close();
  }
}
