package dev.docket.internal.assembly;

import dev.docket.error.ErrorCode;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.projection.tenancy.DirectoryModel;
import dev.docket.internal.projection.tenancy.DirectoryProjector;
import dev.docket.internal.projection.tenancy.DirectoryReader;
import dev.docket.internal.projection.tenancy.TenantIndex;
import dev.docket.internal.support.Faults;
import dev.docket.internal.tenancy.Holding;
import dev.docket.internal.tenancy.Membership;
import dev.docket.internal.tenancy.Placement;
import dev.docket.internal.tenancy.TenantScope;
import dev.docket.runtime.DocketSettings;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * One log's record of its name and its tenants, and on {@code main} the directory. Each change is
 * one commit that can be repeated.
 */
public final class LogTenants {

  /** How many placements one commit makes when a log's own tenants enter the directory. */
  private static final int ADOPTED_PER_COMMIT = 200;

  private final Engine engine;
  private final WriterGateway writer;
  private final AsyncReadModelRunner asyncModels;

  private interface DirectoryCommand<R> extends WriterCommand<R> {
    @Override
    default String tenant() {
      return "";
    }
  }

  private record Place(String name, List<String> candidates)
      implements DirectoryCommand<DirectoryReader.Entry> {}

  private record Adopt(List<String> names) implements DirectoryCommand<Boolean> {}

  /** The tenants with events up to {@code adoptedUpTo} are in the directory already. */
  private record NameMain(long adoptedUpTo) implements DirectoryCommand<Membership.Named> {}

  private record NameFurther(Membership.Named event)
      implements DirectoryCommand<Membership.Named> {}

  LogTenants(Engine engine, AsyncReadModelRunner asyncModels) {
    this.engine = engine;
    this.asyncModels = asyncModels;
    writer = engine.writer();
    engine.aggregates().subscribe(Membership.class);
    engine.aggregates().subscribe(Placement.class);
    engine.aggregates().subscribe(Holding.class);
    writer.handle(Place.class, this::placeNow);
    writer.handle(Adopt.class, command -> adoptNow(command.names()));
    writer.handle(NameMain.class, this::nameMainNow);
    writer.handle(NameFurther.class, command -> nameNow(command.event()));
    var unused =
        engine
            .sequencer()
            .registerHandlerInterceptor(
                (unit, chain) -> {
                  if (unit.getMessage().getPayload() instanceof WriterCommand<?> command
                      && !command.tenant().isEmpty()) {
                    projector().requireHeld(command.tenant());
                  }
                  return chain.proceed();
                });
  }

  public <T> T read(Function<DirectoryReader, T> reader) {
    return TenantScope.outside(
        () -> engine.store().read(snapshot -> reader.apply(DirectoryReader.of(snapshot))));
  }

  boolean holds(String tenant) {
    return read(own -> own.holds(tenant));
  }

  /** On {@code main}: the names of the further logs, whether or not this node has them. */
  public Set<String> furtherLogs() {
    return read(DirectoryReader::furtherLogs).keySet();
  }

  /** The tenants that have events in this log. */
  List<String> withEvents() {
    long position = engine.store().read(ReadSnapshot::position);
    return asyncModels.read(TenantIndex.MODEL, position, TenantIndex::list);
  }

  /** On {@code main}: places a tenant on the emptiest of some logs, unless it has a place. */
  CompletableFuture<DirectoryReader.Entry> place(String tenant, List<String> candidates) {
    return writer.send(new Place(tenant, candidates));
  }

  /** Takes a tenant, unless this log has any record of it. */
  void admit(String tenant) {
    Faults.await(writer.send(new Holding.Admit(tenant)));
  }

  /** Makes this log {@code main} among several. The tenants that it has stay in it. */
  Membership.Named nameMain() {
    long position = engine.store().read(ReadSnapshot::position);
    List<String> tenants = withEvents();
    for (int from = 0; from < tenants.size(); from += ADOPTED_PER_COMMIT) {
      int to = Math.min(tenants.size(), from + ADOPTED_PER_COMMIT);
      Faults.await(writer.send(new Adopt(tenants.subList(from, to))));
    }
    return Faults.await(writer.send(new NameMain(position)));
  }

  /** Names an empty log. Returns the name that it has then, which may be another node's. */
  Membership.Named nameFurther(String name, String installation) {
    var event = new Membership.Named(name, UUID.randomUUID().toString(), installation);
    return Faults.await(writer.send(new NameFurther(event)));
  }

  /** On {@code main}: returns the log that has that name from now on. */
  Membership.Added add(Membership.Named log) {
    return Faults.await(
        writer.send(new Membership.Add(new Membership.Added(log.name(), log.id()))));
  }

  /** On the writer's thread: refuses unless this log holds the tenant. */
  void requireHeldNow(String tenant) {
    projector().requireHeld(tenant);
  }

  /** On the writer's thread: this log serves the tenant once the current unit of work commits. */
  public void takeNow(String tenant) {
    changeNow(new Holding.Change(tenant, true));
  }

  /** On the writer's thread: this log refuses the tenant from the next command on. */
  public void releaseNow(String tenant) {
    changeNow(new Holding.Change(tenant, false));
  }

  /** On {@code main}: records that another log has taken a tenant. */
  public void move(String tenant, String log) {
    Faults.await(writer.send(new Placement.Assign(tenant, log)));
  }

  private void changeNow(Holding.Change change) {
    if (writer.handleNow(change)) {
      beginEpoch();
    }
  }

  private DirectoryReader.Entry placeNow(Place command) {
    return projector()
        .reader()
        .placement(command.name())
        .orElseGet(
            () -> {
              // A tenant that main removed while it was the only log has no placement.
              String log =
                  projector().reader().hasRemoved(command.name())
                      ? DocketSettings.MAIN_LOG
                      : projector().emptiest(command.candidates());
              writer.handleNow(new Placement.Assign(command.name(), log));
              return new DirectoryReader.Entry(log, 0);
            });
  }

  private boolean adoptNow(Collection<String> tenants) {
    for (String tenant : tenants) {
      if (placeNow(new Place(tenant, List.of(DocketSettings.MAIN_LOG)))
          .equals(new DirectoryReader.Entry(DocketSettings.MAIN_LOG, 0))) {
        writer.handleNow(new Holding.Admit(tenant));
      }
    }
    return true;
  }

  private Membership.Named nameMainNow(NameMain command) {
    Optional<Membership.Named> named = projector().reader().identity();
    if (named.isPresent()) {
      return named.get();
    }
    Set<String> tenants =
        new TreeSet<>(
            JdbcStatements.query(
                engine.live().sql(),
                "select distinct tenant from docket_upload",
                row -> row.getString(1)));
    LogReader log = engine.live().log();
    log.forEach(command.adoptedUpTo(), log.head(), Set.of(), entry -> tenants.add(entry.tenant()));
    tenants.remove("");
    adoptNow(tenants);
    String id = UUID.randomUUID().toString();
    return nameNow(new Membership.Named(DocketSettings.MAIN_LOG, id, id));
  }

  private Membership.Named nameNow(Membership.Named event) {
    if (!event.name().equals(DocketSettings.MAIN_LOG)
        && projector().reader().identity().isEmpty()
        && engine.live().log().head() > 0) {
      throw ErrorCode.REQUEST_INVALID.refusal(LogEnrolment.hasHistory(event.name()));
    }
    Membership.Named named = writer.handleNow(new Membership.Name(event));
    beginEpoch();
    return named;
  }

  /** Makes every node's readers and writer drop their {@link TenantFence}. */
  private void beginEpoch() {
    engine.live().install(engine.live().program(), Map.of());
  }

  private DirectoryProjector projector() {
    engine.live().requireProjectors();
    return engine.live().projector(DirectoryModel.MODEL);
  }
}
