package dev.docket.bench;

import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * The server, called over kept-alive connections with a signed token. Its clients share its process
 * and its cores.
 */
final class HttpLedger implements BenchmarkLedger {
  private static final String EXECUTE = "/actions/execute";
  private static final String SECRET = "a secret for the benchmark alone, " + UUID.randomUUID();

  private final Server server;
  private final LightHttpClient client;

  HttpLedger(String databaseUrl, Path folder) {
    server =
        Server.startIsolated(
            Map.of(
                "docket.db",
                databaseUrl,
                "docket.data",
                folder.toString(),
                "docket.jwt.secret",
                SECRET,
                "server.port",
                "0"));
    DocketLedger.seed(server.docket());
    Instant expiry = Instant.now().plus(Duration.ofHours(1));
    client =
        new LightHttpClient(server.url(), SharedKey.of(SECRET).sign(DocketLedger.TELLER, expiry));
  }

  @Override
  public void transfer(int from, int to, String key) throws IOException {
    post(client, from, to, key);
  }

  /** One thread serves them all, each on its own connection. */
  @Override
  public void serve(List<? extends Client> clients) throws IOException {
    client.postEach(
        EXECUTE, clients.stream().<Supplier<String>>map(each -> () -> body(each.next())).toList());
  }

  /** The key may be null. */
  static void post(LightHttpClient client, int from, int to, String key) throws IOException {
    client.send("POST", EXECUTE, body(new Transfer(from, to, key)));
  }

  private static String body(Transfer transfer) {
    return transfer == null
        ? null
        : (transfer.key() == null ? "{" : "{\"idempotencyKey\":\"" + transfer.key() + "\",")
            + "\"commands\":[{\"action\":\"bank.account.funds.transfer\",\"id\":\""
            + BenchmarkLedger.account(transfer.from())
            + "\",\"payload\":{\"to\":\""
            + BenchmarkLedger.account(transfer.to())
            + "\",\"amount\":\"1.00\"}}]}";
  }

  @Override
  public long[] balancesInCents() {
    return DocketLedger.balancesInCents(server.docket());
  }

  @Override
  public void close() {
    client.close();
    server.close();
  }
}
