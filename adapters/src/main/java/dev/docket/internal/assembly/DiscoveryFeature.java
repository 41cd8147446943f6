package dev.docket.internal.assembly;

import dev.docket.discovery.GetCapabilities;
import dev.docket.discovery.GetManifest;
import dev.docket.discovery.GetOpenApi;
import dev.docket.discovery.Manifest;
import dev.docket.internal.action.execution.DryRunAudit;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.discovery.Discovery;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.support.Router;
import dev.docket.port.Capabilities;
import dev.docket.value.Values;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** Wires up the manifest, capabilities and OpenAPI, each read from the program in force. */
final class DiscoveryFeature {
  private final ReadStore store;
  private final Clock clock;
  private final List<Capabilities> adapters;

  DiscoveryFeature(ReadStore store, Clock clock, List<Capabilities> adapters) {
    this.store = store;
    this.clock = clock;
    this.adapters = adapters;
  }

  void serve(Router router, DryRunAudit dryRuns) {
    router.on(GetManifest.class, query -> store.read(this::discovery).manifest(query.actor()));
    router.on(
        GetOpenApi.class, query -> Values.of(store.read(this::discovery).openApi(query.actor())));
    router.onAsync(
        GetCapabilities.class,
        query -> dryRuns.release(store.read(snapshot -> capabilities(query, snapshot))));
  }

  private DryRunAudit.Pending<Manifest> capabilities(GetCapabilities query, ReadSnapshot snapshot) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    List<DryRunAudit.HiddenValueRefusal> refusals = new ArrayList<>();
    Manifest answer =
        discovery(snapshot)
            .capabilities(
                query,
                now,
                InstanceReadModel.state(snapshot, query.actor().tenant()),
                hidden ->
                    refusals.add(
                        new DryRunAudit.HiddenValueRefusal(
                            "capabilities",
                            snapshot.program(),
                            query.actor(),
                            now,
                            hidden.submission(),
                            null,
                            hidden.trace(),
                            hidden.error())));
    return new DryRunAudit.Pending<>(answer, refusals);
  }

  private Discovery discovery(ReadSnapshot snapshot) {
    Program program = snapshot.program();
    return new Discovery(program.blueprint(), program.generation(), adapters);
  }
}
