package dev.docket.token;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How tokens are checked: by the issuer, else the secret, else the key in the data folder.
 *
 * @param audience a token must be for one of these
 */
public record TokenSettings(
    @Nullable String issuer, List<String> audience, @Nullable String secret, ClaimPointers claims) {

  public TokenSettings(
      @Nullable String issuer,
      @Nullable List<String> audience,
      @Nullable String secret,
      @Nullable ClaimPointers claims) {
    this.issuer = issuer;
    this.audience = audience == null ? List.of() : List.copyOf(audience);
    this.secret = secret;
    this.claims = requireNonNullElse(claims, ClaimPointers.DEFAULT);
  }

  /** Leaves out the secret. */
  @Override
  public String toString() {
    return "TokenSettings[issuer=" + issuer + ", audience=" + audience + "]";
  }
}
