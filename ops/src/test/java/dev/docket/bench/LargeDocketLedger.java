package dev.docket.bench;

import dev.docket.action.Status;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.instance.InstanceRecorder;
import dev.docket.internal.assembly.Engine;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.instance.InstanceReadModel;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/**
 * A {@link DocketLedger} with many more accounts. Deciding a request for each would take minutes,
 * so their openings and first deposits go straight to the writer's aggregates, and the log has no
 * records of them.
 */
final class LargeDocketLedger implements BenchmarkLedger {
  private static final int ACCOUNTS_PER_COMMAND = 100;
  private static final int COMMANDS_IN_FLIGHT = 4;

  private final DocketLedger ledger;
  private final int accounts;

  private record Open(int first, int end) implements WriterCommand<Boolean> {
    @Override
    public String tenant() {
      return DocketLedger.TELLER.tenant();
    }

    @Override
    public boolean maySpeculate() {
      return true;
    }
  }

  LargeDocketLedger(String databaseUrl, int accounts) {
    this.accounts = accounts;
    ledger = DocketLedger.seeded(databaseUrl);
    Engine engine = ledger.docket().engine();
    var recorder = new InstanceRecorder(engine.aggregates());
    engine.writer().handle(Open.class, open -> open(open, engine.live().program(), recorder));
    Queue<CompletableFuture<Boolean>> sent = new ArrayDeque<>();
    for (int first = ACCOUNTS; first < accounts; first += ACCOUNTS_PER_COMMAND) {
      sent.add(
          engine.writer().send(new Open(first, Math.min(accounts, first + ACCOUNTS_PER_COMMAND))));
      if (sent.size() == COMMANDS_IN_FLIGHT) {
        sent.remove().join();
      }
    }
    sent.forEach(CompletableFuture::join);
  }

  /** Names and numbers are short, since each further letter is a search term. */
  private static boolean open(Open command, Program program, InstanceRecorder recorder) {
    Entity customer = program.blueprint().entity("crm.customer");
    Entity account = program.blueprint().entity("bank.account");
    var opening = BigDecimal.valueOf(OPENING_CENTS, 2);
    List<Decision.Change> changes = new ArrayList<>();
    List<Row> rows = new ArrayList<>();
    for (int n = command.first(); n < command.end(); n++) {
      String owner = BenchmarkLedger.owner(n);
      String number = Integer.toString(n / 1_296, 36) + "-" + Integer.toString(n % 1_296, 36);
      Row holder =
          row(customer, owner, Map.of("name", "C", "accountCount", 1L, "holdings", opening));
      Row empty =
          row(
              account,
              BenchmarkLedger.account(n),
              Map.of(
                  "number",
                  number,
                  "owner",
                  owner,
                  "status",
                  "open",
                  "balance",
                  new BigDecimal("0.00")));
      Object[] values = empty.values();
      values[account.field("balance").slot()] = opening;
      Row funded = empty.with(2, values);
      changes.add(new Decision.Change("crm.customer.identity.create", null, holder));
      changes.add(new Decision.Change("bank.account.identity.create", null, empty));
      changes.add(new Decision.Change("bank.account.funds.deposit", empty, funded));
      rows.addAll(List.of(holder, funded));
    }
    recorder.record(
        program,
        command.tenant(),
        new Decision(
            Status.COMMITTED,
            List.of(),
            changes,
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            rows,
            List.of(),
            null),
        "opening");
    return true;
  }

  private static Row row(Entity entity, String id, Map<String, Object> values) {
    Object[] slots = entity.slots().stream().map(field -> values.get(field.name())).toArray();
    return new Row(entity, id, 1, Row.PROVISIONAL_POSITION, false, slots);
  }

  @Override
  public int accounts() {
    return accounts;
  }

  @Override
  public void transfer(int from, int to, String key) {
    ledger.transfer(from, to, key);
  }

  @Override
  public long[] balancesInCents() {
    return ledger.docket().engine().store().read(this::balancesInCents);
  }

  private long[] balancesInCents(ReadSnapshot snapshot) {
    Entity account = snapshot.program().blueprint().entity("bank.account");
    long[] cents = new long[accounts];
    InstanceReadModel.in(snapshot)
        .forEach(
            account,
            (tenant, row) ->
                cents[Integer.parseInt(row.id().substring(1))] =
                    ((BigDecimal) row.get(account.field("balance")))
                        .movePointRight(2)
                        .longValueExact());
    return cents;
  }

  @Override
  public Duration spentCommitting() {
    return ledger.spentCommitting();
  }

  @Override
  public void close() {
    ledger.close();
  }
}
