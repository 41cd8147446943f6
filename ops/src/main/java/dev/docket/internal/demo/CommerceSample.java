package dev.docket.internal.demo;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** A wholesaler's last hundred days, with invoices of every age. */
final class CommerceSample extends Sample {
  private static final Actor SELLER = person("sam", "seller");
  private static final Actor STOREKEEPER = person("kit", "storekeeper");
  private static final Actor ACCOUNTANT = person("ada", "accountant");
  private static final Actor PRIVACY_OFFICER = person("pat", "privacyOfficer");
  private static final ZoneId ZONE = ZoneId.of("Europe/Dublin");
  private static final String ACCEPT = "sales.order.progress.accept";
  private static final String SHIP = "sales.order.progress.ship";

  /** Comments are the shell's ":" command, since zsh takes no "#" at its prompt. */
  private static final String TOUR =
      """
      To try the command line, paste these into another terminal:

      export DOCKET_URL=%s DOCKET_TARGETS_PAYMENTS_SECRET=%s
      ACCOUNTANT=%s
      OPERATOR=%s

      : 1. A payment provider reports 50.00 for the oldest invoice
      echo '{"type": "payment.succeeded", "data": {"shop": "default", "invoice": "o1", "amount": 50}}' |
        DOCKET_TOKEN=$OPERATOR docket inbound billing.paid /dev/stdin

      : 2. What each customer still owes, by how late it is
      DOCKET_TOKEN=$ACCOUNTANT docket query invoice aged

      : 3. When each schedule last ran, and when it runs next
      DOCKET_TOKEN=$OPERATOR docket schedules

      """;

  CommerceSample() {
    super("commerce", SamplePrograms.commerce(), SELLER, STOREKEEPER, ACCOUNTANT, PRIVACY_OFFICER);
  }

  @Override
  String earlierVersion(String text) {
    return text.replace("value: 0.23}", "value: 0.21}");
  }

  @Override
  Duration history() {
    return Duration.ofDays(100);
  }

  @Override
  String tour(String url, DemoTokenServlet tokens) {
    return TOUR.formatted(url, StandIns.SECRET, tokens.token(ACCOUNTANT), tokens.token(OPERATOR));
  }

  @Override
  void enterData(SampleDataWriter writer) {
    openShop(writer);
    sell(writer, "o1", "c1", Map.of("product", "beans", "quantity", 12));
    LocalDate firstMonth = writer.today(ZONE).withDayOfMonth(1);

    writer.waitUntilDaysAgo(75);
    pay(writer, "o1", "100.00");
    sell(writer, "o2", "c2", Map.of("product", "beans", "quantity", 30));
    quote(writer, "o3", "c3", Map.of("product", "decaf", "quantity", 5));

    writer.waitUntilDaysAgo(45);
    pay(writer, "o2", "200.00");
    receive(writer, "beans", 60, "9.40");
    sell(
        writer,
        "o4",
        "c3",
        Map.of("product", "beans", "quantity", 25),
        Map.of("product", "decaf", "quantity", 4));
    writer.commit(
        ACCOUNTANT, "billing.closing.create", "m1", Map.of("month", firstMonth.toString()));

    writer.waitUntilDaysAgo(20);
    writer.commit(
        ACCOUNTANT,
        "billing.invoice.settlement.credit",
        "o4",
        Map.of("amount", "24.60", "reason", "One bag arrived torn"));
    sell(writer, "o5", "c4", Map.of("product", "decaf", "quantity", 2));
    pay(writer, "o5", "48.00");

    writer.waitUntilDaysAgo(0);
    quote(writer, "o6", "c2", Map.of("product", "decaf", "quantity", 30));
    writer.commit(SELLER, ACCEPT, "o6", Map.of());
    writer.refused("OUT_OF_STOCK", STOREKEEPER, SHIP, "o6", Map.of());
    quote(writer, "o7", "c1", Map.of("product", "beans", "quantity", 90));
    writer.refused("OVER_CREDIT_LIMIT", SELLER, ACCEPT, "o7", Map.of());
  }

  private static void openShop(SampleDataWriter writer) {
    product(writer, "beans", "HB-1", "House beans, 1 kg", "20.00");
    product(writer, "decaf", "DC-1", "Decaf beans, 1 kg", "24.00");
    receive(writer, "beans", 10, "8.00");
    receive(writer, "beans", 50, "9.00");
    receive(writer, "decaf", 20, "11.50");
    customer(writer, "c1", "Nora Quinn", "1 Quay Street\nGalway", "IE");
    customer(writer, "c2", "Łucja Żak", "ul. Piotrkowska 7\nŁódź", "PL");
    customer(writer, "c3", "Ömer Şahin", "12 Camden Row\nDublin 8", "IE");
    customer(writer, "c4", "Inês Costa", "Rua das Flores 3\nPorto", "PT");
    writer.commit(
        SELLER,
        "customers.price.create",
        "p1",
        Map.of("customer", "c2", "product", "beans", "unitPrice", "17.50"));
    writer.commit(
        SELLER,
        "billing.subscription.create",
        "s1",
        Map.of("customer", "c1", "description", "Espresso machine hire", "monthlyPrice", 50));
  }

  private static void product(
      SampleDataWriter writer, String id, String sku, String name, String price) {
    writer.commit(
        STOREKEEPER,
        "stock.product.create",
        id,
        Map.of("sku", sku, "name", name, "listPrice", price));
  }

  private static void receive(SampleDataWriter writer, String product, int quantity, String cost) {
    String today = writer.today(ZONE).toString();
    writer.commit(
        STOREKEEPER,
        "stock.lot.create",
        product + "-" + quantity,
        Map.of("product", product, "receivedOn", today, "quantity", quantity, "unitCost", cost));
  }

  private static void customer(
      SampleDataWriter writer, String id, String name, String address, String country) {
    writer.commit(
        SELLER,
        "customers.customer.create",
        id,
        Map.of("name", name, "email", id + "@example.com", "address", address, "country", country));
  }

  private static void quote(
      SampleDataWriter writer, String id, String customer, Map<?, ?>... items) {
    writer.commit(
        SELLER, "sales.order.create", id, Map.of("customer", customer, "items", List.of(items)));
  }

  private static void sell(
      SampleDataWriter writer, String id, String customer, Map<?, ?>... items) {
    quote(writer, id, customer, items);
    writer.commit(SELLER, ACCEPT, id, Map.of());
    writer.commit(STOREKEEPER, SHIP, id, Map.of());
    writer.commit(ACCOUNTANT, "billing.invoice.settlement.issue", id, Map.of());
  }

  private static void pay(SampleDataWriter writer, String invoice, String amount) {
    var data = Map.of("shop", "default", "invoice", invoice, "amount", amount);
    writer.webhook(
        "billing.paid", "evt_" + invoice, Map.of("type", "payment.succeeded", "data", data));
  }
}
