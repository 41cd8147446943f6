package dev.docket.bench;

import static org.axonframework.modelling.command.AggregateLifecycle.apply;

import java.math.BigDecimal;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.modelling.command.AggregateIdentifier;

/**
 * The ledger's account, written by hand as an Axon aggregate. Its fields are public for its
 * snapshots.
 */
public final class PlainAxonAccount {
  public record Opened(String id, String owner, BigDecimal balance) {}

  public record Transferred(String id, String owner, String to, BigDecimal amount, String actor) {}

  public record Deposited(String id, String owner, BigDecimal amount, String actor) {}

  @AggregateIdentifier public String id;
  public String owner;
  public String status;
  public BigDecimal balance;

  public PlainAxonAccount() {}

  PlainAxonAccount(Opened opened) {
    apply(opened);
  }

  BigDecimal pay(String to, BigDecimal amount, String actor) {
    require(status.equals("open"), "RULE_FAILED");
    require(!to.equals(id), "SAME_ACCOUNT");
    require(balance.compareTo(amount) >= 0, "INSUFFICIENT_FUNDS");
    BigDecimal left = balance.subtract(amount);
    apply(new Transferred(id, owner, to, amount, actor));
    return left;
  }

  void deposit(BigDecimal amount, String actor) {
    require(status.equals("open"), "RULE_FAILED");
    apply(new Deposited(id, owner, amount, actor));
  }

  static void require(boolean holds, String code) {
    if (!holds) {
      throw new IllegalStateException(code);
    }
  }

  @EventSourcingHandler
  void on(Opened event) {
    id = event.id();
    owner = event.owner();
    status = "open";
    balance = event.balance();
  }

  @EventSourcingHandler
  void on(Transferred event) {
    balance = balance.subtract(event.amount());
  }

  @EventSourcingHandler
  void on(Deposited event) {
    balance = balance.add(event.amount());
  }
}
