package dev.docket.internal.assembly;

import dev.docket.api.Request;
import dev.docket.identity.Actor;
import dev.docket.identity.IdentityProvider;
import dev.docket.internal.delivery.EffectAdapterRegistry;
import dev.docket.internal.delivery.subscription.RealtimeBroadcaster;
import dev.docket.internal.deployment.ProgramVerifier;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.query.QueryService;
import dev.docket.internal.projection.replay.Replayer;
import dev.docket.internal.store.Health;
import dev.docket.internal.support.Router;
import dev.docket.internal.transport.CapacityMeters;
import dev.docket.link.Installed;
import dev.docket.port.Capabilities;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.runtime.RateLimits;
import dev.docket.source.ProgramSource;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Builds the engine and installs every feature on it. Beyond the public {@link DocketRuntime}, it
 * gives Docket's own transports and tools the parts that they need.
 */
public final class DocketAssembly implements DocketRuntime {

  private final Router router = new Router();
  private final Engine engine;
  private final ActionFeature actions;
  private final EffectAdapterRegistry adapterRegistry;
  private final DeploymentFeature deployments;
  private final EffectFeature effects;
  private final List<Capabilities> identity;
  private final QueryService queries;
  private final AuditFeature audit;
  private final Replayer replayer;
  private final CapacityMeters meters;
  private final RateLimits rateLimits;
  private final RequestGateway gateway;
  private final MaintenanceFeature maintenance;

  private final CloseStack closeStack = new CloseStack();

  private DocketAssembly(DocketSettings settings) {
    rateLimits =
        settings.adapters(RateLimits.class).stream()
            .reduce(RateLimits.DEFAULT, (earlier, later) -> later);
    identity =
        settings.adapters(IdentityProvider.class).stream()
            .map(IdentityProvider::capabilities)
            .toList();
    engine = new Engine(settings, InstalledReadModels.SYNCHRONOUS);
    closeStack.add(engine::close);
    try {
      audit = new AuditFeature(engine);
      queries =
          new QueryService(
              engine.store(),
              audit.asyncModels(),
              settings.clock(),
              QueryService.DEFAULT_CACHE_BYTES);
      router.on(RunQuery.class, queries::run);
      MeterRegistry registry =
          settings.adapter(MeterRegistry.class).orElseGet(CompositeMeterRegistry::new);
      NodeMeters.register(registry, engine, queries, settings.clock());
      meters = new CapacityMeters(registry);
      gateway = new RequestGateway(router, meters, new RequestMeters(registry, engine), rateLimits);
      closeStack.add(AdmissionFeature.install(settings, engine, router)::close);
      adapterRegistry = EffectFeature.adapterRegistry(settings, router);
      actions = new ActionFeature(settings, engine, router, adapterRegistry);
      closeStack.addToRunLast(actions::close);
      deployments =
          new DeploymentFeature(
              settings,
              engine,
              router,
              new ProgramVerifier(installed(), actions.maxEvidenceBytes()));
      effects = new EffectFeature(settings, engine, router, adapterRegistry, actions);
      closeStack.add(effects::close);
      replayer = audit.serve(router, settings, installed());
      maintenance = new MaintenanceFeature(settings, engine, audit.asyncModels(), router);
      closeStack.add(maintenance::close);
      new DiscoveryFeature(engine.store(), settings.clock(), capabilities(), installed())
          .serve(router, actions.dryRuns());
    } catch (RuntimeException | Error failure) {
      close();
      throw failure;
    }
  }

  public static DocketAssembly start(DocketSettings settings) {
    return new DocketAssembly(settings);
  }

  /** The assembly behind a runtime that {@link DocketRuntime#start} returned. */
  public static DocketAssembly of(DocketRuntime runtime) {
    return (DocketAssembly) runtime;
  }

  @Override
  public <R> CompletableFuture<R> submit(Request<R> request) {
    return gateway.submit(request);
  }

  /** Every public command and query. */
  public Set<Class<?>> requestTypes() {
    return router.requestTypes();
  }

  @Override
  public void deployFile(ProgramSource source) {
    deployments.deployFile(source);
  }

  @Override
  public void startDelivery() {
    effects.start();
  }

  @Override
  public void stopDelivery() {
    effects.stop();
  }

  @Override
  public Optional<Instant> deliverDue() {
    return effects.deliverDue();
  }

  /** For transports that push {@code realtime@1} to clients. */
  public RealtimeBroadcaster broadcaster() {
    return effects.broadcaster();
  }

  /** What programs are linked against. */
  public Installed installed() {
    return actions.installed();
  }

  @Override
  public List<Capabilities> capabilities() {
    return Stream.of(
            List.of(engine.vendor().capabilities()),
            actions.capabilities(),
            adapterRegistry.capabilities(),
            identity)
        .flatMap(List::stream)
        .toList();
  }

  public QueryService queries() {
    return queries;
  }

  /** The record index and the history tables, which are updated after the writer commits. */
  public AsyncReadModelRunner asyncModels() {
    return audit.asyncModels();
  }

  public Replayer replayer() {
    return replayer;
  }

  @Override
  public void export(Actor actor, OutputStream out) {
    maintenance.export(actor, out);
  }

  public Engine engine() {
    return engine;
  }

  public RateLimits rateLimits() {
    return rateLimits;
  }

  public CapacityMeters meters() {
    return meters;
  }

  public Health health() {
    return engine.health();
  }

  @Override
  public void close() {
    closeStack.close();
  }
}
