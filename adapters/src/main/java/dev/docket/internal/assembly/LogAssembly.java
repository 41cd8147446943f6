package dev.docket.internal.assembly;

import dev.docket.api.Docket;
import dev.docket.api.Request;
import dev.docket.error.ErrorCode;
import dev.docket.identity.IdentityProvider;
import dev.docket.internal.delivery.EffectAdapterRegistry;
import dev.docket.internal.delivery.bulk.JobDispatcher;
import dev.docket.internal.delivery.subscription.DomainEventFeed;
import dev.docket.internal.delivery.subscription.RealtimeBroadcaster;
import dev.docket.internal.deployment.ProgramVerifier;
import dev.docket.internal.node.WriterRole;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.query.QueryService;
import dev.docket.internal.projection.query.QueryWatcherRegistry;
import dev.docket.internal.projection.replay.Replayer;
import dev.docket.internal.routing.TenantLogs;
import dev.docket.internal.store.EvidenceTable;
import dev.docket.internal.store.Health;
import dev.docket.internal.store.erasure.Eraser;
import dev.docket.internal.store.file.FileService;
import dev.docket.internal.store.move.MoveWriter;
import dev.docket.internal.store.removal.TenantRemover;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Router;
import dev.docket.internal.transport.CapacityMeters;
import dev.docket.internal.transport.Tracing;
import dev.docket.link.Installed;
import dev.docket.port.Capabilities;
import dev.docket.query.RunQuery;
import dev.docket.query.WatchQuery;
import dev.docket.runtime.DocketSettings;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One log of a node: its engine, with every feature installed on it. */
public final class LogAssembly implements Docket, TenantLogs.Log, AutoCloseable {

  private static final long ERASURE_GRACE_SECONDS = 10;

  private final String name;
  private final Router router = new Router();
  private final Engine engine;
  private final ActionFeature actions;
  private final EffectAdapterRegistry adapterRegistry;
  private final DeploymentFeature deployments;
  private final FileFeature files;
  private final EffectFeature effects;
  private final InboundFeature inbound;
  private final JobDispatcher jobs;
  private final QueryService queries;
  private final AuditFeature audit;
  private final LogTenants tenants;
  private final Eraser eraser;
  private final TenantRemover remover;
  private final MoveFeature moves;
  private final Replayer replayer;
  private final ReaderSlots readers;
  private final Optional<ForwardingFeature> forwarding;

  private final CloseStack closeStack = new CloseStack();

  /**
   * @param settings with this log's location
   * @param registry takes this log's meters
   * @param routing reaches any tenant, whichever log holds it
   */
  LogAssembly(
      String name,
      DocketSettings settings,
      MeterRegistry registry,
      Tracing tracing,
      TenantRouter routing) {
    this.name = name;
    LogShare share = LogShare.in(settings);
    engine = new Engine(settings, InstalledReadModels.synchronous(share));
    closeStack.add(engine::close);
    try {
      audit = new AuditFeature(engine);
      tenants = new LogTenants(engine, audit.asyncModels());
      queries =
          new QueryService(
              engine.store(),
              audit.asyncModels(),
              settings.clock(),
              share.cacheBytes(QueryService.DEFAULT_CACHE_BYTES));
      router.on(RunQuery.class, queries::run);
      NodeMeters.register(registry, engine, queries, settings.clock());
      var meters = new CapacityMeters(registry);
      readers = new ReaderSlots(meters, share);
      var watchers =
          new QueryWatcherRegistry(
              queries,
              engine.store().tail(),
              settings.clock(),
              meters.limiter(
                  "live-queries",
                  QueryWatcherRegistry.MAX_WATCHERS,
                  "Too many live queries are open on this node."));
      closeStack.add(watchers::close);
      router.on(WatchQuery.class, watchers::open);
      closeStack.add(AdmissionFeature.install(settings, engine, router)::close);
      adapterRegistry = EffectFeature.adapterRegistry(settings, router);
      actions =
          new ActionFeature(settings, engine, router, adapterRegistry, audit.erasurePreview());
      closeStack.addToRunLast(actions::close);
      forwarding =
          engine
              .lease()
              .map(
                  lease ->
                      new ForwardingFeature(
                          settings, lease, engine.writeBehind(), router, actions, meters));
      forwarding.ifPresent(feature -> closeStack.add(feature::close));
      inbound = InboundFeature.install(settings, engine, router, routing);
      deployments =
          DeploymentFeature.install(
              name,
              settings,
              engine,
              router,
              new ProgramVerifier(installed(), actions.maxEvidenceBytes()));
      files =
          new FileFeature(
              settings, engine, router, meters, actions.evidence(), audit, routing, this::role);
      closeStack.add(files::close);
      effects =
          new EffectFeature(
              settings,
              engine,
              router,
              adapterRegistry,
              actions,
              files.service(),
              tracing,
              this::role);
      closeStack.add(effects::close);
      jobs = BulkFeature.install(settings, engine, router, actions, this::role);
      closeStack.add(jobs::close);
      eraser =
          audit.eraser(
              files.collector(), effects.service(), tenant -> routing.holding(tenant).eraser);
      closeStack.add(eraser::close);
      actions.eraseWith(eraser);
      eraser.start(() -> role() == WriterRole.STANDBY ? null : engine.lastProgram());
      remover = audit.remover(actions.externalEvidence());
      closeStack.add(remover::close);
      remover.start();
      moves =
          new MoveFeature(
              engine.store(),
              new MoveWriter(engine.writer(), engine.batch(), engine.live()),
              tenants,
              new EvidenceTable(engine.live(), engine.store(), engine.files()),
              actions.externalEvidence() != null,
              effects.dispatcher(),
              jobs,
              remover);
      replayer = audit.serve(router, settings, installed());
      new DiscoveryFeature(engine.store(), settings.clock(), capabilities(settings))
          .serve(router, actions.dryRuns());
    } catch (RuntimeException | Error failure) {
      close();
      throw failure;
    }
  }

  public String name() {
    return name;
  }

  /** Handles a request on this log, with no rate limit and no routing. */
  @Override
  public <R> CompletableFuture<R> submit(Request<R> request) {
    return readers.submit(request, router);
  }

  /** As {@link #submit}, for Docket's own work, which may act as the system. */
  Docket trusted() {
    return router.trusted();
  }

  Set<Class<?>> requestTypes() {
    return router.requestTypes();
  }

  public DeploymentFeature deployments() {
    return deployments;
  }

  /** The dispatchers outlast an outage, so they start even while the store is down. */
  void startDelivery() {
    Faults.reporting("Delivery starts while the store is down", this::prepareDelivery).run();
    effects.start();
    jobs.start();
    forwarding.ifPresent(feature -> feature.delivers(true));
  }

  private void prepareDelivery() {
    // An erasure that was cut short may have effects to end, so it gets a moment first.
    var unused =
        eraser
            .finishAll()
            .handle((done, failure) -> true)
            .completeOnTimeout(false, ERASURE_GRACE_SECONDS, TimeUnit.SECONDS)
            .join();
    inbound.warnOfObstacles();
    effects.warnOfObstacles();
  }

  void stopDelivery() {
    forwarding.ifPresent(feature -> feature.delivers(false));
    jobs.stop();
    effects.stop();
  }

  Optional<Instant> deliverDue() {
    while (true) {
      Optional<Instant> nextEffect = deliverEffects();
      JobDispatcher.Round round = jobs.runDue();
      if (!round.worked()) {
        return Stream.concat(nextEffect.stream(), round.next().stream())
            .min(Comparator.naturalOrder());
      }
    }
  }

  private Optional<Instant> deliverEffects() {
    Faults.await(eraser.finishAll());
    Optional<Instant> next = effects.deliverDue();
    Faults.await(eraser.finishAll()); // A timer may have sent an erase.
    files.sweep();
    return next;
  }

  MoveFeature moves() {
    return moves;
  }

  public LogTenants tenants() {
    return tenants;
  }

  @Override
  public DomainEventFeed domainEvents() {
    return new DomainEventFeed(engine.store());
  }

  @Override
  public RealtimeBroadcaster broadcaster() {
    return effects.broadcaster();
  }

  /** What programs are linked against. */
  public Installed installed() {
    Installed installed = actions.installed();
    for (String verifier : inbound.verifiers().names()) {
      installed = installed.withVerifier(verifier);
    }
    return installed;
  }

  List<Capabilities> capabilities(DocketSettings settings) {
    return Stream.of(
            List.of(engine.vendor().capabilities()),
            actions.capabilities(),
            adapterRegistry.capabilities(),
            settings.adapters(IdentityProvider.class).stream()
                .map(IdentityProvider::capabilities)
                .toList())
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public FileService files() {
    return files.service();
  }

  @Override
  public QueryService queries() {
    return queries;
  }

  /** The record index and the history tables, which are updated after the writer commits. */
  public AsyncReadModelRunner asyncModels() {
    return audit.asyncModels();
  }

  public TenantRemover remover() {
    return remover;
  }

  public Replayer replayer() {
    return replayer;
  }

  /** Finishes the erasures that the log has begun, or refuses. */
  void finishErasures() {
    if (!Faults.await(eraser.finishAll())) {
      throw ErrorCode.STORE_UNAVAILABLE.refusal(
          "An erasure that the store had begun cannot be finished. The log has the cause.");
    }
  }

  /** Empty where the store cannot be shared. */
  public Optional<ForwardingFeature> forwarding() {
    return forwarding;
  }

  public WriterRole role() {
    return forwarding.map(ForwardingFeature::role).orElse(WriterRole.HOLDER);
  }

  public Engine engine() {
    return engine;
  }

  public Health health() {
    return engine.health();
  }

  @Override
  public void close() {
    closeStack.close();
  }
}
