package dev.docket.internal.assembly;

import dev.docket.api.Request;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.internal.delivery.subscription.RealtimeBroadcaster;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.query.QueryService;
import dev.docket.internal.projection.replay.Replayer;
import dev.docket.internal.store.Health;
import dev.docket.internal.store.erasure.ErasureList;
import dev.docket.internal.store.file.FileService;
import dev.docket.internal.support.Router;
import dev.docket.internal.transport.CapacityMeters;
import dev.docket.internal.transport.Tracing;
import dev.docket.link.Installed;
import dev.docket.maintenance.ListErasures;
import dev.docket.port.Capabilities;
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
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
  private final CapacityMeters meters;
  private final RateLimits rateLimits;
  private final RequestGateway gateway;
  private final CloseStack closeStack = new CloseStack();

  private DocketAssembly(DocketSettings settings) {
    this.settings = settings;
    rateLimits =
        settings.adapters(RateLimits.class).stream()
            .reduce(RateLimits.DEFAULT, (earlier, later) -> later);
    MeterRegistry registry =
        settings.adapter(MeterRegistry.class).orElseGet(CompositeMeterRegistry::new);
    Tracing tracing =
        settings.adapter(ObservationRegistry.class).map(Tracing::new).orElse(Tracing.OFF);
    meters = new CapacityMeters(registry);
    logs = new Logs(settings);
    closeStack.add(logs::close);
    directory = new TenantDirectory(logs);
    router = new TenantRouter(logs, directory, spanning);
    gateway =
        new RequestGateway(
            router,
            new RequestMeters(registry, () -> logs.any().engine().lastProgram()),
            rateLimits,
            tracing);
    try {
      logs.start((name, own) -> new LogAssembly(name, own, registry, tracing, router.trusted()));
      deployments = new NodeDeployments(logs, spanning);
      closeStack.add(deployments::close);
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

  public Logs logs() {
    return logs;
  }

  public TenantDirectory directory() {
    return directory;
  }

  /** Every public command and query. */
  public Set<Class<?>> requestTypes() {
    return Stream.concat(spanning.requestTypes().stream(), logs.any().requestTypes().stream())
        .collect(Collectors.toUnmodifiableSet());
  }

  @Override
  public void deployFile(ProgramSource source) {
    deployments.deployFile(source);
  }

  @Override
  public void startDelivery() {
    logs.open().forEach(LogAssembly::startDelivery);
  }

  @Override
  public void stopDelivery() {
    logs.open().forEach(LogAssembly::stopDelivery);
  }

  @Override
  public Optional<Instant> deliverDue() {
    return logs.open().stream()
        .flatMap(log -> log.deliverDue().stream())
        .min(Comparator.naturalOrder());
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
    logs.main().export(actor, out);
  }

  public void repeatErasures(
      ListErasures.Answer list,
      Consumer<ErasureList.Result> done,
      BiConsumer<ListErasures.Erasure, Problem> failed) {
    logs.main().repeatErasures(list, done, failed);
  }

  public RealtimeBroadcaster broadcaster() {
    return logs.main().broadcaster();
  }

  public FileService files() {
    return logs.main().files();
  }

  public QueryService queries() {
    return logs.main().queries();
  }

  public AsyncReadModelRunner asyncModels() {
    return logs.main().asyncModels();
  }

  public Replayer replayer() {
    return logs.main().replayer();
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
    return logs.main().health();
  }

  @Override
  public void close() {
    closeStack.close();
  }
}
