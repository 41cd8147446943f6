package dev.docket.token;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.proc.SingleKeyJWSKeySelector;
import dev.docket.identity.Caller;
import dev.docket.identity.IdentityProvider;
import java.util.List;
import javax.crypto.spec.SecretKeySpec;

/** Accepts tokens signed with the shared key, by HS256 alone. */
final class SharedKeyIdentity implements IdentityProvider {
  private final Signatures signatures;
  private final Claims claims;

  SharedKeyIdentity(SharedKey key, Claims claims) {
    this.signatures =
        new Signatures(
            new SingleKeyJWSKeySelector<>(
                JWSAlgorithm.HS256, new SecretKeySpec(key.bytes(), "HmacSHA256")));
    this.claims = claims;
  }

  @Override
  public Caller verify(String token) {
    return claims.caller(signatures.claims(token));
  }

  @Override
  public String name() {
    return "hs256@1";
  }

  @Override
  public List<String> capabilities() {
    return List.of("attrs", "expiry", "roles", "tenants");
  }
}
