package dev.docket.internal.cli.serve;

import static java.util.Objects.requireNonNullElse;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.connection.StoreOptions;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.token.SharedKey;
import dev.docket.token.ClaimPointers;
import dev.docket.token.TokenSettings;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "token",
    description = "Prints a token, signed with DOCKET_JWT_SECRET or else the data folder's key.",
    footer = {
      "%nExample:",
      "  export DOCKET_TOKEN=$(docket token --data data --subject ann --roles docket:admin)"
    })
public final class TokenCommand implements Runnable {
  private static final Duration MAX_LIFETIME = Duration.ofDays(3_650);

  @Mixin private Terminal terminal;
  @Mixin private StoreOptions store;

  @Option(
      names = "--subject",
      required = true,
      paramLabel = "ID",
      description = "Who the caller is.")
  private String subject;

  @Option(names = "--roles", split = ",", paramLabel = "ROLE", description = "The caller's roles.")
  private List<String> roles = new ArrayList<>();

  @Option(
      names = "--tenant",
      paramLabel = "NAME",
      description = "Default: DOCKET_TENANT, else 'default'.")
  private @Nullable String tenant;

  @Option(names = "--attr", paramLabel = "NAME=VALUE", description = "One of actor.attrs.")
  private Map<String, String> attrs = new HashMap<>();

  @Option(
      names = "--ttl",
      paramLabel = "TIME",
      defaultValue = "12h",
      description = "How long it is valid, such as 90s, 15m or 30d. Default: 12h.")
  private String ttl;

  @Override
  public void run() {
    Actor actor = actor();
    Instant expiresAt = Instant.now().plus(lifetime());
    String secret = terminal.variable("DOCKET_JWT_SECRET");
    var claims =
        new ClaimPointers(
            terminal.variable("DOCKET_JWT_CLAIMS_SUBJECT"),
            terminal.variable("DOCKET_JWT_CLAIMS_ROLES"),
            terminal.variable("DOCKET_JWT_CLAIMS_TENANT"),
            terminal.variable("DOCKET_JWT_CLAIMS_ATTRS"),
            null);
    var settings = new TokenSettings(terminal.variable("DOCKET_JWT_ISSUER"), null, secret, claims);
    terminal.line(SharedKey.of(settings, store.data()).sign(actor, expiresAt, claims));
  }

  private Actor actor() {
    String usual = requireNonNullElse(terminal.variable("DOCKET_TENANT"), "default");
    List<String> named = roles.stream().map(String::strip).filter(role -> !role.isEmpty()).toList();
    Actor actor;
    try {
      actor = new Actor(subject, requireNonNullElse(tenant, usual), named, attrs);
    } catch (IllegalArgumentException invalid) {
      throw terminal.usageError(String.valueOf(invalid.getMessage()));
    }
    if (actor.claimsSystem()) {
      throw terminal.usageError("No token may claim " + Roles.SYSTEM + ".");
    }
    return actor;
  }

  private Duration lifetime() {
    Duration life =
        ttl.matches("[1-9]\\d{0,8}[smhd]?")
            ? DurationStyle.SIMPLE.parse(ttl, ChronoUnit.SECONDS)
            : Duration.ZERO;
    if (life.isZero() || life.compareTo(MAX_LIFETIME) > 0) {
      throw terminal.usageError(
          "--ttl must be from 1s to " + MAX_LIFETIME.toDays() + "d, such as 15m or 12h.");
    }
    return life;
  }
}
