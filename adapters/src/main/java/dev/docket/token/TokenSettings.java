package dev.docket.token;

import org.jspecify.annotations.Nullable;

/** How tokens are checked: by the issuer, else the secret, else the key in the data folder. */
public record TokenSettings(
    @Nullable String issuer, @Nullable String audience, @Nullable String secret) {

  /** Leaves out the secret. */
  @Override
  public String toString() {
    return "TokenSettings[issuer=" + issuer + ", audience=" + audience + "]";
  }
}
