package dev.docket.bench;

import static dev.docket.bench.PlainAxonAccount.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.support.Threads;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.commandhandling.SimpleCommandBus;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.commandhandling.gateway.DefaultCommandGateway;
import org.axonframework.common.jdbc.ConnectionProvider;
import org.axonframework.common.jdbc.DataSourceConnectionProvider;
import org.axonframework.common.jdbc.UnitOfWorkAwareConnectionProviderWrapper;
import org.axonframework.common.lock.PessimisticLockFactory;
import org.axonframework.common.transaction.NoTransactionManager;
import org.axonframework.eventhandling.EventHandlerInvoker;
import org.axonframework.eventhandling.PropagatingErrorHandler;
import org.axonframework.eventhandling.SimpleEventHandlerInvoker;
import org.axonframework.eventhandling.SubscribingEventProcessor;
import org.axonframework.eventhandling.TrackingEventProcessor;
import org.axonframework.eventhandling.TrackingEventProcessorConfiguration;
import org.axonframework.eventhandling.tokenstore.inmemory.InMemoryTokenStore;
import org.axonframework.eventsourcing.AggregateSnapshotter;
import org.axonframework.eventsourcing.EventCountSnapshotTriggerDefinition;
import org.axonframework.eventsourcing.EventSourcingRepository;
import org.axonframework.eventsourcing.GenericAggregateFactory;
import org.axonframework.eventsourcing.eventstore.EmbeddedEventStore;
import org.axonframework.eventsourcing.eventstore.jdbc.JdbcEventStorageEngine;
import org.axonframework.eventsourcing.eventstore.jdbc.PostgresEventTableFactory;
import org.axonframework.messaging.unitofwork.CurrentUnitOfWork;
import org.axonframework.messaging.unitofwork.DefaultUnitOfWork;
import org.axonframework.modelling.command.Repository;
import org.axonframework.serialization.jackson3.Jackson3Serializer;

/**
 * The transfer as a good team would write it on Axon: its JDBC engine, cached aggregates, snapshots
 * taken in the background, and one transaction for each command, holding its events, its receipt
 * and the read model.
 */
final class PlainAxonLedger implements BenchmarkLedger {
  private static final BigDecimal ONE = new BigDecimal("1.00");
  private static final BigDecimal TELLER_LIMIT = new BigDecimal("10000");

  private final HikariDataSource pool = new HikariDataSource();
  private final ConnectionProvider connections =
      new UnitOfWorkAwareConnectionProviderWrapper(new DataSourceConnectionProvider(pool));
  private final PlainAxonReadModel readModel = new PlainAxonReadModel(connections);
  private final ExecutorService snapshots = Executors.newSingleThreadExecutor();
  private final EmbeddedEventStore events;
  private final Repository<PlainAxonAccount> accounts;
  private final CommandGateway gateway;
  private int opened = ACCOUNTS;

  record Transfer(Actor actor, String key, String from, String to, BigDecimal amount) {}

  PlainAxonLedger(String url) throws Exception {
    pool.setJdbcUrl(url + "&reWriteBatchedInserts=true");
    pool.setMaximumPoolSize(
        34); // One for each client, so that none waits for a connection while it holds a lock.
    pool.setAutoCommit(false);
    pool.setIsolateInternalQueries(true);
    pool.setConnectionInitSql(
        "set enable_seqscan = off; set jit = off"); // As Docket's writer does.
    var serializer = Jackson3Serializer.builder().build();
    var engine =
        JdbcEventStorageEngine.builder()
            .connectionProvider(connections)
            .transactionManager(NoTransactionManager.INSTANCE)
            .eventSerializer(serializer)
            .snapshotSerializer(serializer)
            .dataType(byte[].class)
            .batchSize(2_000)
            .build();
    DefaultUnitOfWork.startAndGet(null)
        .executeWithResult(
            () -> {
              engine.createSchema(PostgresEventTableFactory.INSTANCE);
              readModel.update(PlainAxonReadModel.TABLES);
              return null;
            })
        .getPayload();
    events = EmbeddedEventStore.builder().storageEngine(engine).build();
    var snapshotter =
        AggregateSnapshotter.builder()
            .eventStore(events)
            .aggregateFactories(new GenericAggregateFactory<>(PlainAxonAccount.class))
            .executor(
                task -> snapshots.execute(() -> DefaultUnitOfWork.startAndGet(null).execute(task)))
            .build();
    accounts =
        EventSourcingRepository.builder(PlainAxonAccount.class)
            .eventStore(events)
            .cache(new PlainAxonCache(20_000))
            .lockFactory(PessimisticLockFactory.usingDefaults())
            .snapshotTriggerDefinition(new EventCountSnapshotTriggerDefinition(snapshotter, 100))
            .build();
    SubscribingEventProcessor.builder()
        .name("read model")
        .messageSource(events)
        .eventHandlerInvoker(invoker())
        .build()
        .start();
    CommandBus bus = SimpleCommandBus.builder().build();
    bus.subscribe(Transfer.class.getName(), command -> handle((Transfer) command.getPayload()));
    bus.subscribe(
        PlainAxonAccount.Opened.class.getName(),
        command ->
            accounts
                .newInstance(
                    () -> new PlainAxonAccount((PlainAxonAccount.Opened) command.getPayload()))
                .version());
    gateway = DefaultCommandGateway.builder().commandBus(bus).build();
    for (int n = 0; n < ACCOUNTS; n++) {
      gateway.sendAndWait(
          new PlainAxonAccount.Opened(
              BenchmarkLedger.account(n),
              BenchmarkLedger.owner(n),
              BigDecimal.valueOf(OPENING_CENTS, 2)));
    }
  }

  /** Opens further accounts in bulk, with copies of the rows that the first one has. */
  PlainAxonLedger grownTo(int total) throws SQLException {
    String numbers = "generate_series(%d, %d) n".formatted(opened, total - 1);
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          insert into DomainEventEntry (aggregateIdentifier, sequenceNumber, type, eventIdentifier,
              metaData, payload, payloadRevision, payloadType, timeStamp)
            select 'a' || n, 0, type, gen_random_uuid(), metaData,
              convert_to(regexp_replace(convert_from(payload, 'UTF8'), '"([ac])0"', '"\\1' || n || '"', 'g'), 'UTF8'),
              payloadRevision, payloadType, timeStamp
            from DomainEventEntry, %1$s where aggregateIdentifier = 'a0' and sequenceNumber = 0;
          insert into customer select 'c' || n, 'c' || n, 1, %2$s from %1$s;
          insert into account select 'a' || n, 'a' || n, 'c' || n, 'open', %2$s, 1 from %1$s
          """
              .formatted(numbers, OPENING_CENTS / 100));
      connection.commit();
    }
    opened = total;
    return this;
  }

  @Override
  public int accounts() {
    return opened;
  }

  private String handle(Transfer command) throws SQLException {
    List<String> roles = command.actor().roles();
    require(roles.contains("teller") || roles.contains("manager"), "ACCESS_DENIED");
    require(command.amount().signum() > 0 && command.amount().scale() <= 2, "PAYLOAD_INVALID");
    require(
        command.amount().compareTo(TELLER_LIMIT) <= 0 || roles.contains("manager"),
        "OVER_TELLER_LIMIT");
    String fingerprint =
        Sha256.hex(
            (command.from() + "\n" + command.to() + "\n" + command.amount()).getBytes(UTF_8));
    try (Connection connection = connections.getConnection();
        PreparedStatement select =
            connection.prepareStatement(
                "select fingerprint, result from receipt where actor = ? and key = ?")) {
      select.setString(1, command.actor().id());
      select.setString(2, command.key());
      try (ResultSet receipt = select.executeQuery()) {
        if (receipt.next()) {
          require(receipt.getString(1).equals(fingerprint), "IDEMPOTENCY_REUSE");
          return receipt.getString(2);
        }
      }
    }
    // Locks are taken in one order. The hot account comes last in it, so that it is held for the
    // least time.
    Stream.of(command.from(), command.to())
        .sorted(Comparator.reverseOrder())
        .forEach(accounts::load);
    String result =
        accounts
            .load(command.from())
            .invoke(account -> account.pay(command.to(), command.amount(), command.actor().id()))
            .toPlainString();
    accounts
        .load(command.to())
        .execute(account -> account.deposit(command.amount(), command.actor().id()));
    readModel.update(
        "insert into receipt values (?, ?, ?, ?)",
        command.actor().id(),
        command.key(),
        fingerprint,
        result);
    return result;
  }

  private EventHandlerInvoker invoker() {
    return SimpleEventHandlerInvoker.builder()
        .eventHandlers(readModel)
        .listenerInvocationErrorHandler(PropagatingErrorHandler.instance())
        .build();
  }

  /**
   * Resets a streaming processor, which refills the read model 1,000 events to a transaction.
   * Returns how many events that was.
   */
  long resetProcessor() throws Exception {
    long total = count();
    var handled = new AtomicLong();
    var done = new CountDownLatch(1);
    var processor =
        TrackingEventProcessor.builder()
            .name("rebuild")
            .messageSource(events)
            .eventHandlerInvoker(invoker())
            .tokenStore(new InMemoryTokenStore())
            .transactionManager(NoTransactionManager.INSTANCE)
            .trackingEventProcessorConfiguration(
                TrackingEventProcessorConfiguration.forSingleThreadedProcessing()
                    .andBatchSize(1_000)
                    .andInitialTrackingToken(source -> null))
            .build();
    processor.registerHandlerInterceptor(
        (unit, chain) -> {
          if (handled.incrementAndGet() == total) {
            CurrentUnitOfWork.get().onCleanup(finished -> done.countDown());
          }
          return chain.proceed();
        });
    DefaultUnitOfWork.startAndGet(null).execute(processor::resetTokens);
    processor.start();
    require(done.await(30, TimeUnit.MINUTES), "The peer's processor did not finish");
    CompletableFuture<Void> unused = processor.shutdownAsync();
    return total;
  }

  private long count() throws SQLException {
    try (Connection connection = pool.getConnection();
        ResultSet rows =
            connection.createStatement().executeQuery("select count(*) from DomainEventEntry")) {
      rows.next();
      return rows.getLong(1);
    }
  }

  @Override
  public void transfer(int from, int to, String key) {
    gateway.sendAndWait(
        new Transfer(
            DocketLedger.TELLER,
            key,
            BenchmarkLedger.account(from),
            BenchmarkLedger.account(to),
            ONE));
  }

  @Override
  public long[] balancesInCents() throws SQLException {
    try (Connection connection = pool.getConnection()) {
      return RawJdbcLedger.balancesInCents(connection, "select id, balance from account", opened);
    }
  }

  @Override
  public void close() {
    Threads.drain(snapshots);
    events.shutDown();
    pool.close();
  }
}
