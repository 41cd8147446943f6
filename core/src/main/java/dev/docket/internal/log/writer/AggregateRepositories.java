package dev.docket.internal.log.writer;

import dev.docket.internal.log.StreamId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.commandhandling.CommandMessage;
import org.axonframework.eventsourcing.eventstore.EventStore;
import org.axonframework.messaging.annotation.ClasspathParameterResolverFactory;
import org.axonframework.messaging.annotation.MultiParameterResolverFactory;
import org.axonframework.modelling.command.Aggregate;
import org.axonframework.modelling.command.AggregateAnnotationCommandHandler;
import org.axonframework.modelling.command.Repository;
import org.axonframework.modelling.command.VersionedAggregateIdentifier;
import org.axonframework.modelling.command.inspection.AggregateModel;
import org.axonframework.modelling.command.inspection.AnnotatedAggregateMetaModelFactory;

/**
 * The writer's Axon repositories, and the subscription of aggregates' command handlers to its bus.
 * An aggregate's identifier is its encoded {@link StreamId}.
 *
 * <p>Each type has one repository. Two would each load a copy into a unit of work, and the copy
 * that was only read could be the one left in the cache.
 */
public final class AggregateRepositories {
  private final CommandBus bus;
  private final EventStore events;
  private final AggregateCache cache;
  private final Consumer<String> beforeLoading;
  private final Map<Class<?>, Binding<?>> bindings = new ConcurrentHashMap<>();

  private record Binding<T>(
      AggregateModel<T> model, HandlerResources resources, Repository<T> repository) {}

  /**
   * @param beforeLoading is given the stream of an aggregate that is not cached, before that is
   *     read. It could run inside the read, but Axon would then log whatever it throws
   */
  public AggregateRepositories(
      CommandBus bus, EventStore events, AggregateCache cache, Consumer<String> beforeLoading) {
    this.bus = bus;
    this.events = events;
    this.cache = cache;
    this.beforeLoading = beforeLoading;
  }

  /**
   * Subscribes an aggregate's command handlers, whose commands must be {@link AggregateCommand}s. A
   * handler's further parameters are taken from the resources, by type.
   */
  public <T> void subscribe(Class<T> type, Object... resources) {
    Binding<T> binding = binding(type);
    binding.resources().provide(List.of(resources));
    AggregateAnnotationCommandHandler.<T>builder()
        .aggregateModel(binding.model())
        .repository(binding.repository())
        .commandTargetResolver(AggregateRepositories::target)
        .build()
        .subscribe(bus);
  }

  /** The repository of an aggregate that lives long, and so is cached and has snapshots. */
  public <T extends Snapshottable> Repository<T> cached(Class<T> type) {
    return binding(type).repository();
  }

  /** An aggregate's model, for applying its events outside the writer. It handles no commands. */
  public static <T> AggregateModel<T> model(Class<T> type) {
    return inspect(type, new HandlerResources());
  }

  /** Starts a stream that is known not to exist, without reading the log. */
  public static <T> Aggregate<T> create(Repository<T> repository, Supplier<T> factory) {
    return unchecked(() -> repository.newInstance(factory::get));
  }

  static <T> T unchecked(Callable<T> call) {
    try {
      return call.call();
    } catch (RuntimeException failure) {
      throw failure;
    } catch (Exception impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Axon's own resolver searches the command's class by reflection for every message. */
  private static VersionedAggregateIdentifier target(CommandMessage<?> message) {
    Object id = ((AggregateCommand<?>) message.getPayload()).aggregateId();
    return new VersionedAggregateIdentifier(id, null);
  }

  @SuppressWarnings("unchecked") // Each is kept under its own type.
  private <T> Binding<T> binding(Class<T> type) {
    return (Binding<T>)
        bindings.computeIfAbsent(
            type,
            first ->
                Snapshottable.class.isAssignableFrom(type)
                    ? bindCached(type.asSubclass(Snapshottable.class))
                    : bind(type, model -> new WriterRepository<>(type, model, events)));
  }

  private <T extends Snapshottable> Binding<T> bindCached(Class<T> type) {
    return bind(
        type, model -> new SnapshottingRepository<>(type, model, events, cache, beforeLoading));
  }

  private static <T> Binding<T> bind(
      Class<T> type, Function<AggregateModel<T>, Repository<T>> factory) {
    var resources = new HandlerResources();
    AggregateModel<T> model = inspect(type, resources);
    return new Binding<>(model, resources, factory.apply(model));
  }

  private static <T> AggregateModel<T> inspect(Class<T> type, HandlerResources resources) {
    return AnnotatedAggregateMetaModelFactory.inspectAggregate(
        type,
        new MultiParameterResolverFactory(
            resources, ClasspathParameterResolverFactory.forClass(type)));
  }
}
