package dev.docket.internal.demo;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import java.util.Locale;
import java.util.Map;

/** A morning at a bank's counter. */
final class LedgerSample extends Sample {
  static final Actor TELLER = person("tess", "teller");
  static final Actor CUSTOMER = person("ann", "customer");
  private static final Actor MANAGER = person("max", "manager");
  private static final String TRANSFER = "bank.account.funds.transfer";

  LedgerSample() {
    super("ledger", SamplePrograms.ledger(), TELLER, MANAGER, CUSTOMER);
  }

  @Override
  String earlierVersion(String text) {
    return text.replace("value: 10000", "value: 7500").replaceFirst(" +born: .*\n", "");
  }

  @Override
  String tour(String url, DemoTokenServlet tokens) {
    return LedgerTour.of(url, tokens);
  }

  @Override
  void enterData(SampleDataWriter writer) {
    customer(writer, "Ann Okafor", 1000, "500.00", "1200.00");
    customer(writer, "Bob Lindqvist", 2000, "80.00");
    customer(writer, "Chiara Bellini", 3000, "18450.75", "2310.00");
    customer(writer, "Dev Raman", 4000, "64200.00");
    customer(writer, "Elif Kaya", 5000, "940.10", "15.00");
    customer(writer, "Farid Haddad", 6000, "7025.50");
    customer(writer, "Grace Whitlock", 7000, "132900.00", "4800.00", "260.40");

    writer.commit(TELLER, TRANSFER, "c1", Map.of("to", "b1", "amount", "450.00"));
    writer.refused(
        "OVER_TELLER_LIMIT", TELLER, TRANSFER, "d1", Map.of("to", "g1", "amount", 25000));
    writer.commit(MANAGER, TRANSFER, "d1", Map.of("to", "g1", "amount", 25000));
    writer.commit(TELLER, TRANSFER, "g1", Map.of("to", "f1", "amount", "6200.00"));
    writer.commit(TELLER, TRANSFER, "e2", Map.of("to", "e1", "amount", "15.00"));
    writer.commit(MANAGER, "bank.account.standing.close", "e2", Map.of());
    writer.commit(MANAGER, "bank.account.standing.freeze", "f1", Map.of());
    writer.commit(MANAGER, "bank.account.funds.payInterest", "c2", Map.of());
    writer.commit(CUSTOMER, TRANSFER, "a2", Map.of("to", "e1", "amount", "120.00"));
    writer.refused(
        "INSUFFICIENT_FUNDS", TELLER, TRANSFER, "a1", Map.of("to", "b1", "amount", "650.00"));
  }

  /** Ann's accounts have the ids a1, a2 and so on. */
  private static void customer(
      SampleDataWriter writer, String name, int numbersAfter, String... balances) {
    String login = name.substring(0, name.indexOf(' ')).toLowerCase(Locale.ROOT);
    var fields = Map.of("name", name, "login", login, "email", login + "@example.com");
    writer.commit(TELLER, "crm.customer.create", login, fields);
    for (int n = 1; n <= balances.length; n++) {
      String id = login.substring(0, 1) + n;
      String number = Integer.toString(numbersAfter + n);
      writer.commit(TELLER, "bank.account.create", id, Map.of("number", number, "owner", login));
      writer.commit(TELLER, "bank.account.funds.deposit", id, Map.of("amount", balances[n - 1]));
    }
  }
}
