package dev.docket.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;

/**
 * The server, called over kept-alive connections with a signed token. Its clients share its process
 * and its cores.
 */
final class HttpLedger implements BenchmarkLedger {
  private static final String SECRET = "a secret for the benchmark alone, " + UUID.randomUUID();

  private final Server server;
  private final String url;
  private final String token;

  static {
    System.setProperty("http.maxConnections", "64");
  }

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
    url = server.url();
    token = SharedKey.of(SECRET).sign(DocketLedger.TELLER, Instant.now().plus(Duration.ofHours(1)));
  }

  @Override
  public void transfer(int from, int to, String key) throws IOException {
    post(url, token, from, to, key);
  }

  /** The key may be null. */
  static void post(String url, String token, int from, int to, String key) throws IOException {
    var call = (HttpURLConnection) URI.create(url + "/actions/execute").toURL().openConnection();
    call.setDoOutput(true);
    call.setRequestProperty("Authorization", "Bearer " + token);
    call.setRequestProperty("Content-Type", "application/json");
    call.getOutputStream()
        .write(
            ((key == null ? "{" : "{\"idempotencyKey\":\"" + key + "\",")
                    + "\"commands\":[{\"action\":\"bank.account.funds.transfer\",\"id\":\""
                    + BenchmarkLedger.account(from)
                    + "\",\"payload\":{\"to\":\""
                    + BenchmarkLedger.account(to)
                    + "\",\"amount\":\"1.00\"}}]}")
                .getBytes(UTF_8));
    try (var answer = call.getInputStream()) { // Throws unless the status is a success.
      answer.readAllBytes();
    }
  }

  @Override
  public long[] balancesInCents() {
    return DocketLedger.balancesInCents(server.docket());
  }

  @Override
  public void close() {
    server.close();
  }
}
