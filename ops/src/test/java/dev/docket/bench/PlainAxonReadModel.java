package dev.docket.bench;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.axonframework.common.jdbc.ConnectionProvider;
import org.axonframework.eventhandling.EventHandler;
import org.axonframework.eventhandling.ResetHandler;

/**
 * The peer's accounts and their owners' holdings, kept in the transaction of whatever unit of work
 * is running: one statement for each event.
 */
public final class PlainAxonReadModel {
  static final String TABLES =
      """
      create table customer (id text primary key, name text, account_count int, holdings numeric(40, 2)) with (fillfactor = 80);
      create table account (id text primary key, number text unique, owner text, status text, balance numeric(40, 2), version bigint) with (fillfactor = 80);
      create index on account (owner);
      create index on customer (name);
      create table receipt (actor text, key text, fingerprint text, result text, primary key (actor, key))""";

  private final ConnectionProvider connections;

  PlainAxonReadModel(ConnectionProvider connections) {
    this.connections = connections;
  }

  @EventHandler
  void on(PlainAxonAccount.Opened event) throws SQLException {
    update(
        "with c as (insert into customer values (?, ?, 1, ?)) insert into account values (?, ?, ?, 'open', ?, 1)",
        event.owner(),
        event.owner(),
        event.balance(),
        event.id(),
        event.id(),
        event.owner(),
        event.balance());
  }

  @EventHandler
  void on(PlainAxonAccount.Transferred event) throws SQLException {
    add(event.id(), event.owner(), event.amount().negate());
  }

  @EventHandler
  void on(PlainAxonAccount.Deposited event) throws SQLException {
    add(event.id(), event.owner(), event.amount());
  }

  @ResetHandler
  void reset() throws SQLException {
    update("truncate account, customer");
  }

  private void add(String account, String owner, BigDecimal amount) throws SQLException {
    update(
        "with c as (update customer set holdings = holdings + ? where id = ?) update account set balance = balance + ?, version = version + 1 where id = ?",
        amount,
        owner,
        amount,
        account);
  }

  void update(String sql, Object... values) throws SQLException {
    try (Connection connection = connections.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      statement.execute();
    }
  }
}
