package dev.docket.internal.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.token.SharedKey;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/** Gives a token for each sample role to whoever has the pass from the demo's link. */
final class DemoTokenServlet extends HttpServlet {
  static final String PATH = "/demo/visitors";
  private static final Duration TOKEN_LIFE = Duration.ofDays(1);
  private static final int PASS_BYTES = 16;

  private final List<Actor> actors;
  private final SharedKey key;
  private final String pass;

  private record Visitor(String id, List<String> roles, String token) {}

  DemoTokenServlet(List<Actor> actors, SharedKey key) {
    this.actors = actors;
    this.key = key;
    byte[] random = new byte[PASS_BYTES];
    new SecureRandom().nextBytes(random);
    pass = HexFormat.of().formatHex(random);
  }

  String pass() {
    return pass;
  }

  String token(Actor actor) {
    return key.sign(actor, Instant.now().plus(TOKEN_LIFE));
  }

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String given = String.valueOf(request.getHeader(HttpHeaders.AUTHORIZATION));
    if (!MessageDigest.isEqual(given.getBytes(UTF_8), ("Bearer " + pass).getBytes(UTF_8))) {
      response.sendError(HttpServletResponse.SC_UNAUTHORIZED);
      return;
    }
    response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    response.setContentType(MediaType.APPLICATION_JSON_VALUE);
    List<Visitor> visitors =
        actors.stream().map(actor -> new Visitor(actor.id(), actor.roles(), token(actor))).toList();
    response.getOutputStream().write(Json.bytes(visitors));
  }
}
