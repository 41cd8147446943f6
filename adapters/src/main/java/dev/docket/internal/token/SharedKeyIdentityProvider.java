package dev.docket.internal.token;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.proc.SingleKeyJWSKeySelector;
import dev.docket.identity.Caller;
import dev.docket.identity.IdentityProvider;
import dev.docket.port.Capabilities;
import java.util.List;
import java.util.Map;
import javax.crypto.spec.SecretKeySpec;

/** Accepts tokens signed with the shared key, by HS256 alone. */
final class SharedKeyIdentityProvider implements IdentityProvider {
  private final SignatureVerifier signatures;
  private final ClaimsReader claims;
  private final VerifiedTokens verified = new VerifiedTokens();

  SharedKeyIdentityProvider(SharedKey key, ClaimsReader claims) {
    this.signatures =
        new SignatureVerifier(
            new SingleKeyJWSKeySelector<>(
                JWSAlgorithm.HS256, new SecretKeySpec(key.bytes(), "HmacSHA256")));
    this.claims = claims;
  }

  @Override
  public Caller verify(String token) {
    return verified.caller(token, unseen -> claims.caller(signatures.claims(unseen)));
  }

  @Override
  public Capabilities capabilities() {
    return new Capabilities(
        "identity",
        "hs256@1",
        Map.of("algorithms", List.of("HS256"), "audience", false, "keyRotation", false));
  }
}
