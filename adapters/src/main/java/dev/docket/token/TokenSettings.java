package dev.docket.token;

import dev.docket.error.StartupException;
import dev.docket.identity.IdentityProvider;
import dev.docket.internal.token.ClaimsReader;
import dev.docket.internal.token.OidcIdentityProvider;
import dev.docket.internal.token.SharedKey;
import dev.docket.internal.token.SharedKeyIdentity;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How tokens are checked: by the issuer, else the secret, else the key in the data folder. */
public record TokenSettings(
    @Nullable String issuer, @Nullable String audience, @Nullable String secret) {

  /**
   * Throws {@link StartupException} if the settings cannot work.
   *
   * @param onlyTenant the tenant of a token that names none; any other is then refused
   */
  public IdentityProvider provider(Path data, @Nullable String onlyTenant) {
    var claims = new ClaimsReader(onlyTenant);
    if (issuer == null && audience == null) {
      return new SharedKeyIdentity(key(data), claims);
    }
    if (issuer == null || audience == null || audience.isBlank()) {
      throw new StartupException(
          "Set docket.jwt.issuer and docket.jwt.audience together, or neither.");
    }
    return OidcIdentityProvider.discover(issuer, audience, claims);
  }

  /** The key that signs and checks tokens. Throws {@link StartupException} if there is none. */
  public SharedKey key(Path data) {
    if (issuer != null) {
      throw new StartupException(
          "Tokens come from the configured issuer, so Docket signs none of its own.");
    }
    return secret == null ? SharedKey.inFolder(data) : SharedKey.of(secret);
  }

  @Override
  public String toString() {
    return "TokenSettings[issuer=" + issuer + ", audience=" + audience + "]";
  }
}
