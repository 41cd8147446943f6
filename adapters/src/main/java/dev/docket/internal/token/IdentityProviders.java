package dev.docket.internal.token;

import dev.docket.error.StartupException;
import dev.docket.identity.IdentityProvider;
import dev.docket.token.TokenSettings;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the built-in identity provider that the token settings describe. */
public final class IdentityProviders {
  private IdentityProviders() {}

  /**
   * Throws {@link StartupException} if the settings cannot work.
   *
   * @param onlyTenant the tenant of a token that names none; any other is then refused
   */
  public static IdentityProvider create(
      TokenSettings settings, Path data, @Nullable String onlyTenant) {
    var claims = new ClaimsReader(settings.claims(), onlyTenant);
    String issuer = settings.issuer();
    List<String> audience = settings.audience();
    if (issuer == null && audience.isEmpty()) {
      return new SharedKeyIdentityProvider(SharedKey.of(settings, data), claims);
    }
    if (issuer == null || audience.isEmpty() || audience.stream().anyMatch(String::isBlank)) {
      throw new StartupException(
          "Set docket.jwt.issuer and docket.jwt.audience together, or neither.");
    }
    return OidcIdentityProvider.discover(issuer, audience, claims);
  }
}
