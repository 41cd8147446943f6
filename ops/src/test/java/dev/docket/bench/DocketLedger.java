package dev.docket.bench;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.Status;
import dev.docket.api.Docket;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketRuntime;
import dev.docket.spring.DocketAutoConfiguration;
import dev.docket.value.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.commandhandling.SimpleCommandBus;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.commandhandling.gateway.DefaultCommandGateway;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

/**
 * Docket with its defaults, auto-configured in a Spring context and reached through that context's
 * command gateway.
 */
final class DocketLedger implements BenchmarkLedger {
  static final Actor TELLER = Actor.of("tess", "bench", "teller");
  static final Actor AUDITOR = Actor.of("aud", "bench", Roles.AUDITOR);

  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();
  private final CommandGateway gateway;

  /** The setting is {@code docket.db} or {@code docket.data}. */
  DocketLedger(String setting, String value) {
    this(Map.of(setting, value));
  }

  DocketLedger(Map<String, Object> settings) {
    var sources = context.getEnvironment().getPropertySources();
    sources.replace(
        StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
        new MapPropertySource("bench", settings));
    context.registerBean(CommandBus.class, () -> SimpleCommandBus.builder().build());
    context.register(DocketAutoConfiguration.class);
    context.refresh();
    gateway = DefaultCommandGateway.builder().commandBus(context.getBean(CommandBus.class)).build();
  }

  static DocketLedger seeded(String databaseUrl) {
    var ledger = new DocketLedger("docket.db", databaseUrl);
    seed(ledger.docket());
    return ledger;
  }

  static void seed(DocketAssembly docket) {
    docket.deployFile(SamplePrograms.ledger());
    List<CompletableFuture<ActionRecord>> answers = new ArrayList<>();
    for (int n = 0; n < ACCOUNTS; n++) {
      List<ActionCommand> opening =
          List.of(
              ActionCommand.of(
                  "crm.customer.create", BenchmarkLedger.owner(n), Map.of("name", "Customer " + n)),
              ActionCommand.of(
                  "bank.account.create",
                  BenchmarkLedger.account(n),
                  Map.of("number", "N-" + n, "owner", BenchmarkLedger.owner(n))),
              ActionCommand.of(
                  "bank.account.funds.deposit",
                  BenchmarkLedger.account(n),
                  Map.of("amount", OPENING_CENTS / 100)));
      answers.add(docket.submit(new ExecuteActions(TELLER, ActionRequest.of(opening))));
    }
    answers.forEach(answer -> committed(answer.join()));
  }

  static ActionRecord commit(Docket docket, List<ActionCommand> commands) {
    return committed(docket.call(new ExecuteActions(TELLER, ActionRequest.of(commands))));
  }

  static ActionRecord committed(ActionRecord record) {
    if (record.status() != Status.COMMITTED) {
      throw new IllegalStateException("A request did not commit: " + record.error());
    }
    return record;
  }

  static long[] balancesInCents(Docket docket) {
    long[] cents = new long[ACCOUNTS];
    String cursor = null;
    do {
      QueryRecord page =
          docket.call(
              new RunQuery(
                  TELLER,
                  QueryRequest.of("bank.account", "list")
                      .selecting("id", "balance")
                      .limit(500)
                      .after(cursor)));
      page.rows()
          .forEach(
              row ->
                  cents[Integer.parseInt(row.text("id").substring(1))] =
                      row.decimal("balance").movePointRight(2).longValueExact());
      cursor = page.page().next();
    } while (cursor != null);
    return cents;
  }

  DocketAssembly docket() {
    return DocketAssembly.of(context.getBean(DocketRuntime.class));
  }

  ActionRecord send(int from, int to, String key) {
    var command =
        new ActionCommand(
            "bank.account.funds.transfer",
            BenchmarkLedger.account(from),
            null,
            Values.EMPTY.with("to", BenchmarkLedger.account(to)).with("amount", "1.00"),
            Map.of());
    return committed(
        gateway.sendAndWait(new ExecuteActions(TELLER, ActionRequest.of(command).withKey(key))));
  }

  @Override
  public void transfer(int from, int to, String key) {
    send(from, to, key);
  }

  @Override
  public long[] balancesInCents() {
    return balancesInCents(docket());
  }

  @Override
  public Duration spentCommitting() {
    return docket().engine().sequencer().spentCommitting();
  }

  @Override
  public void close() {
    context.close();
  }
}
