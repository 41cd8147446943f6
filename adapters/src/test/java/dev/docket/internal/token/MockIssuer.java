package dev.docket.internal.token;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.sun.net.httpserver.HttpServer;
import dev.docket.internal.json.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** An OpenID Connect issuer on loopback, which publishes its configuration and its keys. */
final class MockIssuer implements AutoCloseable {
  private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
  private final AtomicInteger keyFetches = new AtomicInteger();
  private final String url;
  private volatile JWKSet published;

  MockIssuer(String path, JWK... keys) throws IOException {
    String origin = "http://127.0.0.1:" + server.getAddress().getPort();
    url = origin + path;
    publish(keys);
    serve(
        path.replaceFirst("/$", "") + "/.well-known/openid-configuration",
        () -> Map.of("issuer", url, "jwks_uri", origin + "/keys"));
    serve(
        "/keys",
        () -> {
          keyFetches.incrementAndGet();
          return published.toJSONObject();
        });
    server.start();
  }

  static String sign(ObjectNode claims, RSAKey key) throws JOSEException {
    return sign(claims, key, new JWSHeader.Builder(JWSAlgorithm.RS256).type(JOSEObjectType.JWT));
  }

  static String sign(ObjectNode claims, RSAKey key, JWSHeader.Builder header) throws JOSEException {
    var token = new JWSObject(header.keyID(key.getKeyID()).build(), new Payload(claims.toString()));
    token.sign(new RSASSASigner(key));
    return token.serialize();
  }

  String url() {
    return url;
  }

  void publish(JWK... keys) {
    published = new JWKSet(List.of(keys));
  }

  int keyFetches() {
    return keyFetches.get();
  }

  private void serve(String path, Supplier<Object> document) {
    server.createContext(
        path,
        exchange -> {
          byte[] body = Json.bytes(document.get());
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
