package dev.docket.bench;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.springframework.util.FileSystemUtils;
import org.subethamail.smtp.server.SMTPServer;

/**
 * A server with the commerce sample and its customers and stock, and a mail server on loopback. Its
 * effects wait until delivery is started.
 */
final class CommerceShop implements AutoCloseable {
  static final Actor CLERK =
      Actor.of("cleo", "bench", "seller", "storekeeper", "accountant", Roles.OPERATOR);
  static final Actor AUDITOR = Actor.of("aud", "bench", Roles.AUDITOR, Roles.OPERATOR, Roles.ADMIN);
  private static final String SECRET = "a secret for the benchmark alone, " + UUID.randomUUID();
  private static final List<String> NAMES =
      List.of("Nora", "Łucja", "Ömer", "Inês", "Quinn", "Żak", "Şahin", "Costa", "Meyer", "Lee");
  private static final int SEEDED_AT_ONCE = 64;

  final Path folder = Files.createTempDirectory("docket-bench");
  final Server server;
  final DocketAssembly docket;
  private final int customers;
  private final int products;
  private final SMTPServer mail;
  private final AtomicInteger serial = new AtomicInteger();

  /**
   * Opens the shop.
   *
   * @param databaseUrl null for H2
   * @param onMail is given each message's text
   */
  CommerceShop(String databaseUrl, int customers, Consumer<byte[]> onMail, Object... adapters)
      throws IOException {
    this.customers = customers;
    products = Math.max(10, customers / 5);
    mail =
        SMTPServer.port(0)
            .bindAddress(InetAddress.getLoopbackAddress())
            .hostName("localhost")
            .insertReceivedHeaders(false)
            .messageHandler((context, from, to, message) -> onMail.accept(message))
            .build();
    mail.start();
    Map<String, String> settings = new HashMap<>();
    settings.put("docket.data", folder.toString());
    settings.put("docket.jwt.secret", SECRET);
    settings.put("server.port", "0");
    settings.put("docket.targets.mail.host", InetAddress.getLoopbackAddress().getHostAddress());
    settings.put("docket.targets.mail.port", Integer.toString(mail.getPortAllocated()));
    settings.put("docket.targets.mail.security", "none");
    settings.put("docket.targets.mail.from", "shop@example.com");
    if (databaseUrl != null) {
      settings.put("docket.db", databaseUrl);
    }
    server = Server.startIsolated(settings, adapters);
    docket = server.docket();
    docket.stopDelivery();
    docket.deployFile(SamplePrograms.commerce());
    seed(products, CommerceShop::product);
    seed(customers, this::customer);
  }

  static String token(Actor actor) {
    return SharedKey.of(SECRET).sign(actor, Instant.now().plus(Duration.ofHours(1)));
  }

  /** Its oldest lots are small, so that some picks take from two. */
  private static List<ActionCommand> product(int number) {
    String id = "p" + number;
    List<ActionCommand> commands = new ArrayList<>();
    commands.add(
        ActionCommand.of(
            "stock.product.create",
            id,
            Map.of("sku", "SKU-" + number, "name", "Beans " + number, "listPrice", "12.50")));
    for (int quantity : List.of(7, 30, 1_000_000)) {
      LocalDate day = LocalDate.now().minusDays(1_000 / quantity);
      commands.add(
          ActionCommand.of(
              "stock.lot.create",
              id + "-" + quantity,
              Map.of("product", id, "receivedOn", day, "quantity", quantity, "unitCost", "8.00")));
    }
    return commands;
  }

  private List<ActionCommand> customer(int number) {
    String id = "c" + number;
    return List.of(
        newCustomer(id),
        ActionCommand.of("customers.customer.credit.setLimit", id, Map.of("limit", 1_000_000)),
        ActionCommand.of(
            "customers.price.create",
            id,
            Map.of("customer", id, "product", "p" + number % products, "unitPrice", "11.00")));
  }

  /** Commits one request for each number, and returns their records in order. */
  List<ActionRecord> seed(int count, IntFunction<List<ActionCommand>> commands) {
    List<ActionRecord> records = new ArrayList<>();
    for (int first = 0; first < count; first += SEEDED_AT_ONCE) {
      IntStream.range(first, Math.min(count, first + SEEDED_AT_ONCE))
          .mapToObj(number -> docket.submit(execute(commands.apply(number))))
          .toList()
          .forEach(answer -> records.add(DocketLedger.committed(answer.join())));
    }
    return records;
  }

  ActionRecord commit(ActionCommand... commands) {
    return DocketLedger.committed(docket.call(execute(List.of(commands))));
  }

  static ExecuteActions execute(List<ActionCommand> commands) {
    return new ExecuteActions(
        CLERK, ActionRequest.of(commands).withKey(UUID.randomUUID().toString()));
  }

  int serial() {
    return serial.incrementAndGet();
  }

  String anyCustomer() {
    return "c" + random(customers);
  }

  String anyProduct() {
    return "p" + random(products);
  }

  static String anyName() {
    return NAMES.get(random(NAMES.size()));
  }

  static ActionCommand newCustomer(String id) {
    return ActionCommand.of(
        "customers.customer.create",
        id,
        Map.of(
            "name",
            anyName() + " " + anyName() + " " + id,
            "email",
            id + "@example.com",
            "address",
            random(200) + " Quay Street\nGalway",
            "country",
            random(2) == 0 ? "IE" : "PL"));
  }

  /** Of one to four products. */
  ActionCommand quote(String order, String customer) {
    int first = random(products);
    var items =
        IntStream.rangeClosed(first, first + random(4))
            .mapToObj(n -> Map.of("product", "p" + n % products, "quantity", 1 + random(5)))
            .toList();
    return ActionCommand.of(
        "sales.order.create", order, Map.of("customer", customer, "items", items));
  }

  static ActionCommand accept(String order) {
    return ActionCommand.of("sales.order.progress.accept", order, Map.of());
  }

  /** It drafts the invoice, under the order's id. */
  static ActionCommand ship(String order) {
    return ActionCommand.of("sales.order.progress.ship", order, Map.of());
  }

  static ActionCommand issue(String invoice) {
    return ActionCommand.of("billing.invoice.settlement.issue", invoice, Map.of());
  }

  static ActionCommand pay(String invoice, Object amount) {
    return ActionCommand.of("billing.invoice.settlement.pay", invoice, Map.of("amount", amount));
  }

  static int random(int bound) {
    return ThreadLocalRandom.current().nextInt(bound);
  }

  @Override
  public void close() {
    server.close();
    mail.stop();
    FileSystemUtils.deleteRecursively(folder.toFile());
  }
}
