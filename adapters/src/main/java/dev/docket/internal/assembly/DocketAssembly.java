package dev.docket.internal.assembly;

import dev.docket.api.Request;
import dev.docket.audit.ReplayReport;
import dev.docket.discovery.GetManifest;
import dev.docket.discovery.GetOpenApi;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.inbound.ReceiveMessage;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.query.QueryService;
import dev.docket.internal.projection.replay.ReplayReports;
import dev.docket.internal.routing.TenantLogs;
import dev.docket.internal.store.Health;
import dev.docket.internal.store.erasure.ErasureList;
import dev.docket.internal.support.Router;
import dev.docket.internal.transport.CapacityMeters;
import dev.docket.internal.transport.Tracing;
import dev.docket.jdbc.Location;
import dev.docket.link.Installed;
import dev.docket.maintenance.ListErasures;
import dev.docket.maintenance.ListNodes;
import dev.docket.maintenance.ListTenants;
import dev.docket.maintenance.StartMove;
import dev.docket.maintenance.StartRemoval;
import dev.docket.port.Capabilities;
import dev.docket.port.EvidenceStore;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.runtime.RateLimits;
import dev.docket.source.ProgramSource;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A node: its logs, and the routing of each request to one of them. Beyond the public {@link
 * DocketRuntime}, it gives Docket's own transports and tools the parts that they need.
 */
public final class DocketAssembly implements DocketRuntime {

  private final DocketSettings settings;

  /** Handles the requests that belong to no tenant. */
  private final Router spanning = new Router();

  private final Logs logs;
  private final TenantDirectory directory;
  private final TenantRouter router;
  private final NodeDeployments deployments;
  private final TenantMover mover;
  private final CapacityMeters meters;
  private final RateLimits rateLimits;
  private final RequestGateway gateway;
  private final PeerEndpoint peers;
  private final MaintenanceFeature maintenance;
  private final CloseStack closeStack = new CloseStack();
  private volatile boolean delivering;

  private DocketAssembly(DocketSettings settings) {
    this.settings = settings;
    rateLimits =
        settings.adapters(RateLimits.class).stream()
            .reduce(RateLimits.DEFAULT, (earlier, later) -> later);
    MeterRegistry registry =
        settings.adapter(MeterRegistry.class).orElseGet(CompositeMeterRegistry::new);
    Tracing tracing =
        settings.adapter(ObservationRegistry.class).map(Tracing::new).orElse(Tracing.OFF);
    meters = new CapacityMeters(LogRegistry.ofNode(registry, settings));
    logs = new Logs(settings, (name, location) -> assemble(name, location, registry, tracing));
    closeStack.add(logs::close);
    peers = new PeerEndpoint(settings);
    closeStack.add(peers::close);
    directory = new TenantDirectory(logs);
    router = new TenantRouter(logs, directory, spanning);
    closeStack.add(router::close);
    gateway =
        new RequestGateway(
            router,
            new RequestMeters(registry, () -> logs.any().engine().lastProgram()),
            rateLimits,
            tracing);
    try {
      logs.start();
      directory.reconcileOnOpen();
      deployments = new NodeDeployments(logs, spanning);
      closeStack.add(deployments::close);
      NodeUpgrades.install(logs, spanning);
      mover = new TenantMover(logs, directory);
      closeStack.add(mover::close);
      logs.onOpen(this::startDeliveryIfWanted);
      maintenance = new MaintenanceFeature(settings, logs, spanning);
      closeStack.add(maintenance::close);
      serveWithoutTenant();
      peers.start(logs);
    } catch (RuntimeException | Error failure) {
      close();
      throw failure;
    }
  }

  private LogAssembly assemble(
      String name, Location location, MeterRegistry registry, Tracing tracing) {
    return new LogAssembly(
        name,
        settings.withLocation(location).with(LogShare.of(name, location, settings)),
        LogRegistry.of(name, registry, settings),
        tracing,
        router);
  }

  /** These need only the program or the directory, so they place no tenant. */
  private void serveWithoutTenant() {
    spanning.on(StartMove.class, command -> mover.start(command, maintenance.jobs()));
    spanning.on(ListTenants.class, directory::list);
    spanning.on(StartRemoval.class, new TenantRemoval(logs, directory, maintenance.jobs())::start);
    spanning.on(ListNodes.class, this::listNodes);
    spanning.onAsync(GetManifest.class, this::askAnyLog);
    spanning.onAsync(GetOpenApi.class, this::askAnyLog);
    spanning.onAsync(ReceiveMessage.class, this::askAnyLog);
  }

  private ListNodes.Answer listNodes(ListNodes query) {
    query.actor().require(Roles.ADMIN, Roles.MONITOR);
    return new ListNodes.Answer(
        logs.up().stream()
            .flatMap(log -> log.forwarding().stream().flatMap(shared -> shared.nodes(log.name())))
            .toList());
  }

  private <R> CompletableFuture<R> askAnyLog(Request<R> request) {
    return directory
        .remembered(request.actor().tenant())
        .flatMap(logs::find)
        .filter(log -> log.health().store())
        .orElseGet(logs::any)
        .submit(request);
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

  public PeerEndpoint peers() {
    return peers;
  }

  public Logs logs() {
    return logs;
  }

  public TenantMover mover() {
    return mover;
  }

  public TenantDirectory directory() {
    return directory;
  }

  public TenantRouter router() {
    return router;
  }

  public TenantLogs tenantLogs() {
    return new TenantLogs() {
      @Override
      public <T> T call(String tenant, Function<? super Log, T> work) {
        return router.call(tenant, work::apply);
      }

      @Override
      public Optional<String> likelyName(String tenant) {
        return logs.isSingle()
            ? Optional.empty()
            : directory.remembered(tenant).or(() -> Optional.of(DocketSettings.MAIN_LOG));
      }

      @Override
      public Log holding(String tenant) {
        return router.holding(tenant);
      }
    };
  }

  /** Every public command and query. */
  public Set<Class<?>> requestTypes() {
    return Stream.concat(spanning.requestTypes().stream(), logs.any().requestTypes().stream())
        .collect(Collectors.toUnmodifiableSet());
  }

  @Override
  public void deployFile(ProgramSource source) {
    try {
      deployments.deployFile(source);
    } catch (StartupException refused) {
      // A move holds up a deployment, and there may be no other node to finish it.
      if (!(refused.getCause() instanceof RefusedException cause
          && cause.problem().is(ErrorCode.OVERLOADED))) {
        throw refused;
      }
      mover.finishAll();
      deployments.deployFile(source);
    }
  }

  @Override
  public void startDelivery() {
    delivering = true;
    logs.open().forEach(LogAssembly::startDelivery);
  }

  private void startDeliveryIfWanted(LogAssembly opened) {
    if (delivering) {
      opened.startDelivery();
    }
  }

  @Override
  public void stopDelivery() {
    delivering = false;
    logs.open().forEach(LogAssembly::stopDelivery);
  }

  @Override
  public Optional<Instant> deliverDue() {
    return (logs.isSingle() ? logs.all() : logs.up())
        .stream().flatMap(log -> log.deliverDue().stream()).min(Comparator.naturalOrder());
  }

  /** What programs are linked against. */
  public Installed installed() {
    return logs.any().installed();
  }

  @Override
  public List<Capabilities> capabilities() {
    return logs.any().capabilities(settings);
  }

  @Override
  public void export(Actor actor, OutputStream out) {
    maintenance.export(actor, out);
  }

  @Override
  public void exportTenant(Actor actor, String tenant, OutputStream out) {
    actor.require(Roles.ADMIN);
    MaintainedLog log = MaintainedLog.of(directory.logOfExisting(tenant));
    log.exportTenant(tenant, settings.adapter(EvidenceStore.class).orElse(null), out);
  }

  public void repeatErasures(
      ListErasures.Answer list,
      Consumer<ErasureList.Result> done,
      BiConsumer<ListErasures.Erasure, Problem> failed) {
    list.removedTenants().forEach(new TenantRemoval(logs, directory, maintenance.jobs())::repeat);
    maintenance.repeatErasures(list, directory, done, failed);
  }

  public QueryService queries() {
    return logs.main().queries();
  }

  public AsyncReadModelRunner asyncModels() {
    return logs.main().asyncModels();
  }

  /** Replays every tenant of every log, for a tool that has opened the stores. */
  public ReplayReport replayAllTenants(
      @Nullable JsonNode blueprint, @Nullable Instant since, ProgressListener progress) {
    List<LogAssembly> all = logs.whole();
    return ReplayReports.join(
        IntStream.range(0, all.size())
            .mapToObj(
                i ->
                    all.get(i)
                        .replayer()
                        .replayAllTenants(blueprint, since, progress.pass(i, all.size())))
            .toList());
  }

  /** The engine of the log {@code main}. */
  public Engine engine() {
    return logs.main().engine();
  }

  public RateLimits rateLimits() {
    return rateLimits;
  }

  public CapacityMeters meters() {
    return meters;
  }

  public Health health() {
    if (logs.isSingle()) {
      return logs.main().health();
    }
    Map<String, Health> each = new LinkedHashMap<>();
    for (String name : logs.names()) {
      each.put(name, logs.find(name).map(LogAssembly::health).orElse(new Health(false, false)));
    }
    return Health.ofLogs(each);
  }

  @Override
  public void close() {
    closeStack.close();
  }
}
